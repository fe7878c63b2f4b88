package leanctx_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	leanctx "github.com/leanctx/lean-ctx"
)

// shop is a tiny project.
const shop = "testdata/shop"

func open(root string, options leanctx.Options) *leanctx.Engine {
	engine, err := leanctx.Open(root, options)
	if err != nil {
		log.Fatal(err)
	}
	return engine
}

func Example() {
	engine, err := leanctx.Open(shop, leanctx.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()

	ctx := context.Background()
	first, _ := engine.Read(ctx, "cart.py", leanctx.Full)
	again, _ := engine.Read(ctx, "cart.py", leanctx.Full)
	fmt.Println(strings.Contains(first.Text, "def total"), strings.Contains(again.Text, "def total"))
	fmt.Println(again.SavedTokens > first.SavedTokens)
	// Output:
	// true false
	// true
}

func ExampleEngine_Read() {
	engine := open(shop, leanctx.Options{})
	defer engine.Close()

	out, _ := engine.Read(context.Background(), "cart.py", leanctx.Lines(4, 4))
	fmt.Println(strings.Contains(out.Text, "class Cart:"), out.SavedPercent() > 50)

	_, err := engine.Read(context.Background(), "../../go.mod", leanctx.Full)
	fmt.Println(errors.Is(err, leanctx.ErrPath))
	// Output:
	// true true
	// true
}

func ExampleEngine_SemanticSearch() {
	engine := open(shop, leanctx.Options{})
	defer engine.Close()

	result, _ := engine.SemanticSearch(context.Background(), "where is the discount applied?", leanctx.SearchOptions{Limit: 1})
	for _, hit := range result.Hits {
		fmt.Println(hit.Path, hit.Start, hit.End, hit.Symbol)
	}
	// Output: prices.py 1 5 apply_discount
}

func ExampleEngine_Compose() {
	engine := open(shop, leanctx.Options{})
	defer engine.Close()

	answer, _ := engine.Compose(context.Background(), "where is the discount applied?", leanctx.ComposeOptions{Budget: 300})
	fmt.Println(strings.Contains(answer, "1 def apply_discount("), leanctx.CountTokens(answer) <= 300)
	// Output: true true
}

func ExampleEngine_Search() {
	engine := open(shop, leanctx.Options{})
	defer engine.Close()

	text, _ := engine.Search(context.Background(), `raise \w+Error`, "")
	fmt.Print(text)
	// Output:
	// prices.py
	//  in apply_discount
	//   4: raise ValueError(f"{percent} is not a percentage")
}

func ExampleEngine_Symbol() {
	engine := open(shop, leanctx.Options{})
	defer engine.Close()

	text, _ := engine.Symbol(context.Background(), "Cart.total")
	fmt.Println(strings.Contains(text, "return apply_discount("))
	// Output: true
}

func ExampleEngine_Outline() {
	engine := open(shop, leanctx.Options{})
	defer engine.Close()

	text, _ := engine.Outline(context.Background(), "prices.py")
	fmt.Print(text)
	// Output:
	// prices.py [5L]
	// fn ⊛ apply_discount(cents:n, percent:n) → int @L1-5
}

func ExampleEngine_Tree() {
	engine := open(shop, leanctx.Options{})
	defer engine.Close()

	text, _ := engine.Tree(context.Background(), "")
	fmt.Print(text)
	// Output:
	// cart.py
	// prices.py
}

func ExampleEngine_Call() {
	root, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(root)
	engine := open(root, leanctx.Options{AllowWrite: true})
	defer engine.Close()

	ctx := context.Background()
	_, err := engine.Call(ctx, "ctx_patch", map[string]any{"path": "hello.txt", "op": "create", "new_text": "hello"})
	text, _ := os.ReadFile(filepath.Join(root, "hello.txt"))
	fmt.Println(string(text), err)

	_, err = engine.Call(ctx, "ctx_shell", map[string]any{"command": "ls"})
	fmt.Println(err)
	// Output:
	// hello <nil>
	// not permitted: ctx_shell needs AllowExec
}

func ExampleHash() {
	fmt.Println(leanctx.Hash(""))
	fmt.Println(leanctx.Hash([]byte("text")) == leanctx.Hash("text"))
	// Output:
	// af1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7cc9a93cae41f3262
	// true
}

func ExampleCountTokens() {
	fmt.Println(leanctx.CountTokens("hello world"), leanctx.CountTokens(""))
	// Output: 2 0
}

func ExampleCompressOutput() {
	var output string
	for i := range 100 {
		output += fmt.Sprintf("=== RUN   TestCase%d\n--- PASS: TestCase%[1]d (0.00s)\n", i)
	}
	output += "PASS\nok  \texample.com/shop\t0.01s\n"

	text, compressed := leanctx.CompressOutput("go test -v ./...", output)
	fmt.Println(compressed, len(text) < len(output)/10)
	_, compressed = leanctx.CompressOutput("cat test.log", output)
	fmt.Println(compressed)
	// Output:
	// true true
	// false
}
