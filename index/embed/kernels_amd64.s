#include "go_asm.h"
#include "textflag.h"

// TOTAL leaves the sum of Y0's eight int32 lanes in X0's first.
#define TOTAL \
	VEXTRACTI128 $1, Y0, X1; \
	VPADDD       X1, X0, X0; \
	VPSHUFD      $0x4e, X0, X1; \
	VPADDD       X1, X0, X0; \
	VPSHUFD      $0xb1, X0, X1; \
	VPADDD       X1, X0, X0

// func dotAVX2(a, b *Vector) int32
TEXT ·dotAVX2(SB), NOSPLIT, $0-20
	MOVQ  a+0(FP), SI
	MOVQ  b+8(FP), DI
	VPXOR Y0, Y0, Y0
	XORQ  AX, AX

loop:
	VPMOVSXBW (SI)(AX*1), Y1
	VPMOVSXBW (DI)(AX*1), Y2
	VPMADDWD  Y1, Y2, Y1
	VPADDD    Y1, Y0, Y0
	ADDQ      $16, AX
	CMPQ      AX, $const_Dim
	JB        loop
	TOTAL
	VMOVD     X0, AX
	MOVL      AX, ret+16(FP)
	VZEROUPPER
	RET

// DOT32 adds the products of 32 components to Y0.
#define DOT32(at) \
	VPMOVSXBW (at)(DI), Y1; \
	VPMOVSXBW (at+16)(DI), Y2; \
	VPMADDWD  (2*at)(SI), Y1, Y1; \
	VPMADDWD  (2*at+32)(SI), Y2, Y2; \
	VPADDD    Y1, Y2, Y1; \
	VPADDD    Y1, Y0, Y0

// func scanAVX2(query *Vector, rows []Vector, cosines []float32, factor float32)
TEXT ·scanAVX2(SB), NOSPLIT, $544-60
	// The query is widened once, onto an aligned part of the stack.
	MOVQ query+0(FP), DI
	LEAQ 31(SP), SI
	ANDQ $-32, SI
	XORQ AX, AX

widen:
	VPMOVSXBW (DI)(AX*1), Y1
	VMOVDQA   Y1, (SI)(AX*2)
	ADDQ      $16, AX
	CMPQ      AX, $const_Dim
	JB        widen

	MOVQ   rows_base+8(FP), DI
	MOVQ   rows_len+16(FP), CX
	MOVQ   cosines_base+32(FP), DX
	VMOVSS factor+56(FP), X3
	TESTQ  CX, CX
	JZ     done

row:
	VPXOR     Y0, Y0, Y0
	DOT32(0)
	DOT32(32)
	DOT32(64)
	DOT32(96)
	DOT32(128)
	DOT32(160)
	DOT32(192)
	DOT32(224)
	TOTAL
	VCVTDQ2PS X0, X0
	VMULSS    X3, X0, X0
	VMOVSS    X0, (DX)
	ADDQ      $const_Dim, DI
	ADDQ      $4, DX
	DECQ      CX
	JNZ       row

done:
	VZEROUPPER
	RET

#define ADD8(at) \
	VPMOVSXBD at(SI)(AX*1), Y1; \
	VCVTDQ2PS Y1, Y1; \
	VMULPS    Y0, Y1, Y1; \
	VADDPS    (4*at)(DI)(AX*4), Y1, Y1; \
	VMOVUPS   Y1, (4*at)(DI)(AX*4)

// func addAVX2(s *Sum, v *Vector, factor float32)
TEXT ·addAVX2(SB), NOSPLIT, $0-20
	MOVQ         s+0(FP), DI
	MOVQ         v+8(FP), SI
	VBROADCASTSS factor+16(FP), Y0
	XORQ         AX, AX

loop:
	ADD8(0)
	ADD8(8)
	ADD8(16)
	ADD8(24)
	ADDQ $32, AX
	CMPQ AX, $const_Dim
	JB   loop
	VZEROUPPER
	RET

// func squaresAVX2(s *Sum, lanes *[8]float32)
TEXT ·squaresAVX2(SB), NOSPLIT, $0-16
	MOVQ    s+0(FP), SI
	MOVQ    lanes+8(FP), DI
	VMOVUPS (DI), Y0
	XORQ    AX, AX

loop:
	VMOVUPS (SI)(AX*4), Y1
	VMULPS  Y1, Y1, Y1
	VADDPS  Y1, Y0, Y0
	ADDQ    $8, AX
	CMPQ    AX, $const_Dim
	JB      loop
	VMOVUPS Y0, (DI)
	VZEROUPPER
	RET

// func quantizeAVX2(v *Vector, s *Sum, factor float32)
TEXT ·quantizeAVX2(SB), NOSPLIT, $0-20
	MOVQ         v+0(FP), DI
	MOVQ         s+8(FP), SI
	VBROADCASTSS factor+16(FP), Y0
	XORQ         AX, AX

loop:
	VMULPS       (SI)(AX*4), Y0, Y1
	VCVTPS2DQ    Y1, Y1
	VEXTRACTI128 $1, Y1, X2
	VPACKSSDW    X2, X1, X1
	VPACKSSWB    X1, X1, X1
	VMOVQ        X1, (DI)(AX*1)
	ADDQ         $8, AX
	CMPQ         AX, $const_Dim
	JB           loop
	VZEROUPPER
	RET
