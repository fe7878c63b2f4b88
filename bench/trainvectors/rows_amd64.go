package main

import (
	"golang.org/x/sys/cpu"

	"github.com/leanctx/lean-ctx/index/embed"
)

func addRows(sum *embed.Sum, table []embed.Sum, picks []pick) {
	if !cpu.X86.HasAVX2 {
		addRowsPlain(sum, table, picks)
		return
	}
	addRowsAVX2(sum, table, picks)
}

//go:noescape
func addRowsAVX2(sum *embed.Sum, table []embed.Sum, picks []pick)
