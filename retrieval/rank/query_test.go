package rank

import (
	"reflect"
	"testing"

	"github.com/leanctx/lean-ctx/index/embed"
)

func TestFramesComeInnermostFirst(t *testing.T) {
	for text, want := range map[string][]Frame{
		"File \"/a/main.py\", line 3, in run\r\nFile \"C:\\b\\q.py\", line 7, in drain": {{"C:/b/q.py", 7, "drain"}, {"/a/main.py", 3, "run"}},
		"main.(*Q).Drain()\n\t/src/q.go:12 +0x1d\nmain.main()\n\t/src/main.go:4":        {{"/src/q.go", 12, ""}, {"/src/main.go", 4, ""}},
		"\tat com.acme.Queue.drain(Queue.java:41)":                                      {{"Queue.java", 41, "drain"}},
		"    at Queue.drain (/app/src/queue.ts:10:5)":                                   {{"/app/src/queue.ts", 10, "drain"}},
		"lib/queue.rb:9:in `drain'":                                                     {{"lib/queue.rb", 9, "drain"}},
		"thread 'main' panicked at src/queue.rs:88:9:":                                  {{"src/queue.rs", 88, ""}},
		"#0 /var/www/Queue.php(17): drain()":                                            {{"/var/www/Queue.php", 17, ""}},
		"connect to example.com:8080 at 10:30":                                          nil,
	} {
		if got := findMentions(text).Frames; !reflect.DeepEqual(got, want) {
			t.Errorf("%q: frames %v, want %v", text, got, want)
		}
	}
}

func TestPathMatchPrefersMoreFolders(t *testing.T) {
	const mention = "/usr/lib/site-packages/shop/cart/models.py"
	right, namesake := PathMatch(mention, "shop/cart/models.py"), PathMatch(mention, "shop/user/models.py")
	if right <= namesake || namesake == 0 || PathMatch(mention, "shop/cart/views.py") != 0 {
		t.Errorf("the file scores %v and its namesake %v", right, namesake)
	}
	if PathMatch("shop/cart/Basket", "shop/cart/__init__.py") == 0 {
		t.Error("a module's member does not name the module")
	}
}

func TestWants(t *testing.T) {
	for text, want := range map[string][2]bool{
		"test that redirects drop cookies":      {true, false},
		"which spec covers empty bodies":        {true, false},
		"cookie parsing tests":                  {true, false},
		"how the test client keeps its cookies": {false, false},
		"docs on deploying behind a proxy":      {false, true},
		"where doc comments are parsed":         {false, false},
		"add tests for the parser":              {false, false},
	} {
		if w := findWants(text, false); [2]bool{w.Test == 1, w.Docs == 1} != want {
			t.Errorf("%q wants %+v", text, w)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("Crash in Queue::drain()\nFile \"a\\b.py\", line 7, in drain\n at x(y.java:1) `a.b` ../../")
	f.Fuzz(func(t *testing.T, text string) {
		q := Parse(embed.Builtin(), text)
		if len(q.Terms) > MaxTerms {
			t.Fatalf("%d terms", len(q.Terms))
		}
		for _, mention := range q.Paths {
			if sure := PathMatch(mention, "a/b.py"); sure < 0 || sure > 1 {
				t.Fatalf("%q matches by %v", mention, sure)
			}
		}
	})
}
