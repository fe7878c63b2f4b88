#include "textflag.h"

// func skipMismatchesAVX2(xs, ys []byte, a, b, mask uint64) int
TEXT ·skipMismatchesAVX2(SB), NOSPLIT, $0-80
	MOVQ         xs_base+0(FP), SI
	MOVQ         xs_len+8(FP), CX
	MOVQ         ys_base+24(FP), DI
	VPBROADCASTQ a+48(FP), Y0
	VPBROADCASTQ b+56(FP), Y1
	VPBROADCASTQ mask+64(FP), Y2
	ANDQ         $-32, CX
	XORQ         AX, AX

loop:
	CMPQ      AX, CX
	JEQ       done
	VPOR      (SI)(AX*1), Y2, Y3
	VPOR      (DI)(AX*1), Y2, Y4
	VPCMPEQB  Y0, Y3, Y3
	VPCMPEQB  Y1, Y4, Y4
	VPAND     Y3, Y4, Y3
	VPMOVMSKB Y3, DX
	ADDQ      $32, AX
	TESTL     DX, DX
	JZ        loop
	BSFL      DX, DX
	LEAQ      -32(AX)(DX*1), AX

done:
	VZEROUPPER
	MOVQ AX, ret+72(FP)
	RET
