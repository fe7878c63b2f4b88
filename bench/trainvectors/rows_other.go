//go:build !amd64

package main

import "github.com/leanctx/lean-ctx/index/embed"

func addRows(sum *embed.Sum, table []embed.Sum, picks []pick) { addRowsPlain(sum, table, picks) }
