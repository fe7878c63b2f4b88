#include "textflag.h"

// EACH applies op to the eight registers that hold a quarter of a row.
#define EACH(op) \
	op(0, Y0); op(32, Y1); op(64, Y2); op(96, Y3); \
	op(128, Y4); op(160, Y5); op(192, Y6); op(224, Y7)

#define LOAD(at, y) VMOVUPS at(DI), y
#define ADD(at, y) VMULPS at(AX), Y8, Y9; VADDPS Y9, y, y
#define STORE(at, y) VMOVUPS y, at(DI)

// func addRowsAVX2(sum *embed.Sum, table []embed.Sum, picks []pick)
TEXT ·addRowsAVX2(SB), NOSPLIT, $0-56
	MOVQ sum+0(FP), DI
	MOVQ table_base+8(FP), SI
	MOVQ $4, BX

quarter:
	MOVQ  picks_base+32(FP), DX
	MOVQ  picks_len+40(FP), CX
	TESTQ CX, CX
	JZ    done
	EACH(LOAD)

pick:
	MOVL         (DX), AX
	SHLQ         $10, AX
	ADDQ         SI, AX
	VBROADCASTSS 4(DX), Y8
	EACH(ADD)
	ADDQ         $8, DX
	DECQ         CX
	JNZ          pick
	EACH(STORE)
	ADDQ         $256, DI
	ADDQ         $256, SI
	DECQ         BX
	JNZ          quarter
	VZEROUPPER

done:
	RET
