package main

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/leanctx/lean-ctx/index/remote"
	"github.com/leanctx/lean-ctx/internal/git/gittest"
	"github.com/leanctx/lean-ctx/retrieval"
)

// user runs the binary with a home of its own.
type user struct {
	t   *testing.T
	dir string
	env []string
}

func newUser(t *testing.T, dir string, env ...string) user {
	return user{t, dir, append([]string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH")}, env...)}
}

func (u user) with(env ...string) user {
	u.env = slices.Concat(u.env, env)
	return u
}

func (u user) in(dir string) user {
	u.dir = dir
	return u
}

func (u user) command(args ...string) *exec.Cmd {
	cmd := exec.Command("lean-ctx", args...)
	cmd.Dir, cmd.Env = u.dir, u.env
	return cmd
}

func (u user) run(args ...string) string {
	u.t.Helper()
	cmd, stderr := u.command(args...), new(bytes.Buffer)
	cmd.Stderr = stderr
	out, err := cmd.Output()
	if err != nil {
		u.t.Errorf("%v: %v\n%s", args, err, stderr)
	}
	return string(out)
}

func (u user) fails(want string, args ...string) string {
	u.t.Helper()
	out, err := u.command(args...).CombinedOutput()
	if err == nil || !strings.Contains(string(out), want) {
		u.t.Errorf("%v: want a failure with %q, got %v\n%s", args, want, err, out)
	}
	return string(out)
}

func (u user) search(args ...string) (hits []retrieval.Hit) {
	u.t.Helper()
	if err := json.Unmarshal([]byte(u.run(append([]string{"search", "--json"}, args...)...)), &hits); err != nil {
		u.t.Error(err)
	}
	return hits
}

func (u user) push(repo string) (p remote.Pushed) {
	u.t.Helper()
	if err := json.Unmarshal([]byte(u.run("index", "push", "--json", "--repo", repo)), &p); err != nil {
		u.t.Error(err)
	}
	return p
}

// teamMember has indexes of their own in the cluster that `bench/team/opensearch with` has started.
func teamMember(t *testing.T) (u user, nodes []string, prefix string) {
	addresses := os.Getenv("LEAN_CTX_TEST_REMOTE")
	if addresses == "" {
		t.Skip("needs OpenSearch: see docs/team.md")
	}
	nodes, prefix = strings.Split(addresses, ","), "test-"+strings.ToLower(rand.Text())
	t.Cleanup(func() {
		for _, node := range nodes {
			_, _ = fetch(http.MethodDelete, node+"/"+prefix+"-files,"+prefix+"-repos", "") // one live node is enough
		}
	})
	return newUser(t, t.TempDir(), "LEAN_CTX_REMOTE="+addresses, "LEAN_CTX_REMOTE_INDEX="+prefix), nodes, prefix
}

func fetch(method, address, body string) (string, error) {
	request, _ := http.NewRequest(method, address, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return string(text), err
}

// interceptor may answer a request itself, or call pass.
type interceptor func(w http.ResponseWriter, r *http.Request, body string, pass func(http.ResponseWriter))

func proxy(node string, intercept interceptor) http.Handler {
	target, _ := url.Parse(node)
	forward := httputil.NewSingleHostReverseProxy(target)
	forward.ErrorLog = log.New(io.Discard, "", 0)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		intercept(w, r, string(body), func(w http.ResponseWriter) { forward.ServeHTTP(w, r) })
	})
}

func (u user) through(node string, intercept interceptor) user {
	server := httptest.NewServer(proxy(node, intercept))
	u.t.Cleanup(server.Close)
	return u.with("LEAN_CTX_REMOTE=" + server.URL)
}

const editionFiles = 5

// commitEdition rewrites every file, and renames one, so that a mixture of two revisions would show.
func commitEdition(repo *gittest.Repo, edition int) string {
	repo.Write(fmt.Sprintf("only%d.py", edition-1), "")
	for i := range editionFiles {
		name := fmt.Sprintf("part%d.py", i)
		if i == 0 {
			name = fmt.Sprintf("only%d.py", edition)
		}
		repo.Write(name, fmt.Sprintf("def edition_%d():\n    return 'edition %d'\n", i, edition))
	}
	return repo.Commit("Publish")
}

// edition returns the edition that a search sees, and checks that it is whole.
func (u user) edition(args ...string) (edition int) {
	u.t.Helper()
	hits := u.search(append([]string{"edition", "-k", "50"}, args...)...)
	if len(hits) != editionFiles {
		u.t.Errorf("%d hits: %+v", len(hits), hits)
		return -1
	}
	_, mark, _ := strings.Cut(hits[0].Text, "'")
	for _, hit := range hits {
		if !strings.HasSuffix(hit.Text, "'"+mark) || hit.Revision != hits[0].Revision {
			u.t.Errorf("a mixture: %+v", hits)
		}
	}
	_, _ = fmt.Sscanf(mark, "edition %d", &edition)
	return edition
}

const testToken = "ghp_" + "0123456789abcdefghijABCDEFGHIJ012345"

func TestTeamPushAndSearch(t *testing.T) {
	u, nodes, prefix := teamMember(t)
	u.fails("no repository has been pushed", "search", "retry")
	api, web := gittest.New(t), gittest.New(t)
	api.Commit("Cap the retries",
		"net/retry.go", "package net\n\n// capRetries limits how often a request is sent again.\nfunc capRetries(n int) int { return min(n, 5) }\n",
		"net/retry_test.go", "package net\n\nfunc TestCapRetries(t *testing.T) { capRetries(9) }\n",
		"login.py", "def login():\r\n    return connect('"+testToken+"')\r\n", "old.py", "def obsolete_request():\n    pass\n",
		".env", "PASSWORD=hunter2hunter2\n", "blank.txt", "...\n", "logo.png", "\x89PNG\x00\x00")
	webRevision := web.Commit("Start", "app.js", "function retryRequest() {}\n")
	api.Write("draft.py", "def uncommitted_request():\n    pass\n")

	var mu sync.Mutex
	var sent []string // each file's path and text
	watched := u.in(api.Dir).through(nodes[0], func(w http.ResponseWriter, _ *http.Request, body string, pass func(http.ResponseWriter)) {
		mu.Lock()
		defer mu.Unlock()
		for line := range strings.Lines(body) {
			var file struct {
				Path string
				Text []byte
			}
			if json.Unmarshal([]byte(line), &file) == nil && file.Path != "" {
				text, _ := remote.Unpack(file.Text)
				sent = append(sent, file.Path+" "+string(text)+line)
			}
		}
		pass(w)
	})
	watched.push("acme/api")
	all := strings.Join(sent, "\n")
	if !strings.Contains(all, "def login") || strings.Contains(all, testToken) || strings.Contains(all, "hunter2") || strings.Contains(all, "uncommitted") {
		t.Errorf("sent:\n%s", all)
	}
	u.in(web.Dir).push("acme/web")

	// The cluster's answer is the embedded index's.
	api.Write("draft.py", "")
	for _, query := range [][]string{{"where are retries capped"}, {"capRetries"}, {"send again", "-m", "bm25"}, {"retry", "--glob", "*_test.go"}} {
		there, here := u.search(append(query, "--repo", "acme/api")...), u.in(api.Dir).search(append(query, "--repo", ".")...)
		if len(there) == 0 || len(here) == 0 || there[0].Path != here[0].Path || there[0].Text != here[0].Text || there[0].Repo != "acme/api" {
			t.Errorf("%v:\nthe cluster has %+v\nthe project has %+v", query, there, here)
		}
	}
	if hit := u.search("retryRequest")[0]; hit.Repo != "acme/web" || hit.Revision != webRevision || hit.Text != "function retryRequest() {}" {
		t.Errorf("%+v", hit)
	}
	if text := u.run("compose", "limit the retries", "-p", "net"); !strings.Contains(text, "acme/api@") || !strings.Contains(text, "min(n, 5)") || strings.Contains(text, "app.js") {
		t.Error(text)
	}
	if hits := u.in(filepath.Join(api.Dir, "net")).search("retryRequest", "-p", "."); len(hits) == 0 || !strings.HasPrefix(hits[0].Path, "net/") {
		t.Errorf("in the current folder: %+v", hits)
	}
	if text := u.run("call", "ctx_semantic_search", "--json", `{"query": "retry", "repos": ["acme/web"]}`); !strings.Contains(text, "app.js") || strings.Contains(text, "acme/api") {
		t.Error(text)
	}

	sent = nil
	api.Commit("Allow more", "login.py", "def login():\n    return None\n", "old.py", "")
	if p := watched.push("acme/api"); p.Sent != 1 || p.Deleted != 1 || len(sent) != 1 || !strings.HasPrefix(sent[0], "login.py ") {
		t.Errorf("%+v: sent %q", p, sent)
	}
	if text := u.run("search", "obsolete_request"); strings.Contains(text, "old.py") {
		t.Error(text)
	}

	u.fails("the nearest names are acme/api", "search", "retry", "--repo", "api")
	if _, err := fetch(http.MethodPost, nodes[0]+"/"+prefix+"-repos/_update_by_query?refresh=true&q=repo:%22acme/web%22", `{"script": "ctx._source.format = 'older'"}`); err != nil {
		t.Fatal(err)
	}
	u.fails("acme/web: pushed with another model or format", "search", "retry")
	u.in(web.Dir).push("acme/web")
	u.run("search", "retry")

	u.run("index", "remove", "--repo", "acme/api")
	u.fails(`unknown repository "acme/api"`, "search", "retry", "--repo", "acme/api")
	u.fails(`unknown repository "acme/api"`, "index", "remove", "--repo", "acme/api")
	if text, _ := fetch(http.MethodGet, nodes[0]+"/"+prefix+"-files/_count", ""); !strings.Contains(text, `"count":2,`) { // app.js and a manifest
		t.Errorf("documents are left over: %s", text)
	}
}

// A push is killed after its first request, then another after its second, and so on until one ends by itself.
func TestTeamKilledPush(t *testing.T) {
	u, nodes, prefix := teamMember(t)
	repo := gittest.New(t)
	commitEdition(repo, 0)
	u.in(repo.Dir).push("book")
	var left atomic.Int64
	doomed := make(chan *os.Process, 1)
	pusher := u.in(repo.Dir).through(nodes[0], func(w http.ResponseWriter, r *http.Request, _ string, pass func(http.ResponseWriter)) {
		if r.URL.Path == "/" || left.Add(-1) != 0 { // the first is the client's check of health
			pass(w)
			return
		}
		pass(httptest.NewRecorder())
		_ = (<-doomed).Kill()
	})
	current, kept, switched := 0, 0, 0
	for edition := 1; ; edition++ {
		commitEdition(repo, edition)
		left.Store(int64(edition))
		push := pusher.command("index", "push", "--repo", "book")
		if err := push.Start(); err != nil {
			t.Fatal(err)
		}
		doomed <- push.Process
		err := push.Wait()
		seen := u.edition("--repo", "book")
		if everywhere := u.edition(); seen != everywhere || seen != edition && (seen != current || err == nil) || push.ProcessState.ExitCode() > 0 {
			t.Fatalf("edition %d after %d: %v, and searches see %d and %d", edition, current, err, seen, everywhere)
		}
		if err == nil {
			break
		} else if seen == current {
			kept++
		} else {
			current, switched = seen, switched+1
		}
	}
	t.Logf("%d killed pushes left the old revision, and %d the new", kept, switched)
	if text, _ := fetch(http.MethodGet, nodes[0]+"/"+prefix+"-files/_count", ""); kept == 0 || switched == 0 || !strings.Contains(text, fmt.Sprintf(`"count":%d,`, editionFiles+1)) {
		t.Errorf("the last push left %s", text)
	}
}

// A whole push happens in the middle of another, and then in the middle of each of a search's first attempts.
func TestTeamOvertaking(t *testing.T) {
	u, nodes, prefix := teamMember(t)
	repo := gittest.New(t)
	u = u.in(repo.Dir)
	var edition atomic.Int64
	overtaken := func(request string, last int64) user {
		return u.through(nodes[0], func(w http.ResponseWriter, r *http.Request, body string, pass func(http.ResponseWriter)) {
			answer := httptest.NewRecorder()
			if pass(answer); strings.Contains(r.URL.Path+body, request) && edition.Load() < last {
				commitEdition(repo, int(edition.Add(1)))
				u.push("book")
			}
			w.WriteHeader(answer.Code)
			_, _ = answer.Body.WriteTo(w)
		})
	}
	commitEdition(repo, 0)
	overtaken("_bulk", 1).fails("takes precedence", "index", "push", "--repo", "book")
	if text, _ := fetch(http.MethodGet, nodes[0]+"/"+prefix+"-files/_count", ""); u.edition() != 1 || !strings.Contains(text, fmt.Sprintf(`"count":%d,`, editionFiles+1)) {
		t.Errorf("the overtaken push left %s", text)
	}
	if seen := overtaken("knn", 3).edition(); seen != 3 {
		t.Errorf("an overtaken search of all repositories saw edition %d", seen)
	}
	if seen := overtaken("knn", 5).edition("--repo", "book"); seen != 5 {
		t.Errorf("an overtaken search of one repository saw edition %d", seen)
	}

	if _, err := fetch(http.MethodPut, nodes[0]+"/"+prefix+"-files/_mapping", `{"_meta": {"layout": "older"}}`); err != nil {
		t.Fatal(err)
	}
	u.fails("is in another format", "index", "push", "--repo", "book")
}

func TestTeamFaults(t *testing.T) {
	u, nodes, _ := teamMember(t)
	repo := gittest.New(t)
	u = u.in(repo.Dir)
	commitEdition(repo, 1)

	// Every write and search is refused once, in one way or another.
	var refused sync.Map
	busy := u.through(nodes[0], func(w http.ResponseWriter, r *http.Request, body string, pass func(http.ResponseWriter)) {
		_, again := refused.LoadOrStore(r.URL.String()+body, true)
		switch {
		case again || r.Method == http.MethodGet:
			pass(w)
		case r.Method == http.MethodPut: // applied, but the answer is lost
			pass(httptest.NewRecorder())
			w.WriteHeader(http.StatusBadGateway)
		case strings.HasSuffix(r.URL.Path, "_bulk"):
			rejectItems(w, body, 429, "rejected_execution_exception")
		case strings.Contains(body, "knn"):
			fmt.Fprint(w, partialResult)
		default:
			w.WriteHeader(http.StatusTooManyRequests)
		}
	})
	if busy.push("book"); busy.edition() != 1 {
		t.Error("the busy cluster lost the push")
	}

	commitEdition(repo, 2)
	broken := u.with("LEAN_CTX_REMOTE_TIMEOUT=6s").through(nodes[0], func(w http.ResponseWriter, r *http.Request, body string, pass func(http.ResponseWriter)) {
		switch {
		case strings.HasSuffix(r.URL.Path, "_bulk"):
			rejectItems(w, body, 400, "mapper_parsing_exception")
		case strings.Contains(body, "knn"):
			fmt.Fprint(w, partialResult)
		default:
			pass(w)
		}
	})
	broken.fails("only2.py was rejected: 400 mapper_parsing_exception", "index", "push", "--repo", "book")
	broken.fails("a partial result, from 1 of 2 shards", "search", "edition")
	if u.edition() != 1 {
		t.Error("a failed push took effect")
	}

	secure := httptest.NewUnstartedServer(proxy(nodes[0], func(w http.ResponseWriter, r *http.Request, _ string, pass func(http.ResponseWriter)) {
		if name, password, _ := r.BasicAuth(); name+":"+password == "ci:open sesame" || r.Header.Get("Authorization") == "Bearer sesame" {
			pass(w)
		} else {
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	defer secure.Close()
	ca := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(ca, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	u = u.with("LEAN_CTX_REMOTE=" + secure.URL)
	u.fails("remote_ca names a private certificate authority", "search", "edition")
	u = u.with("LEAN_CTX_REMOTE_CA=" + ca)
	u.fails("the credentials are missing or wrong", "search", "edition")
	u.with("LEAN_CTX_REMOTE_USER=ci", "LEAN_CTX_REMOTE_PASSWORD=open sesame").push("book")
	if u.with("LEAN_CTX_REMOTE_TOKEN=sesame").edition() != 2 {
		t.Error("the push over TLS was lost")
	}
}

const partialResult = `{"responses": [{"_shards": {"total": 2, "successful": 1, "failed": 1}, "hits": {"hits": []}}]}`

func rejectItems(w io.Writer, bulk string, status int, kind string) {
	item := fmt.Sprintf(`{"index": {"status": %d, "error": {"type": %q, "reason": "no"}}}`, status, kind)
	fmt.Fprintf(w, `{"items": [%s]}`, strings.Join(slices.Repeat([]string{item}, strings.Count(bulk, `"_id"`)), ","))
}

// Searches run beside pushes. With three nodes, the cluster's manager is killed meanwhile.
func TestTeamPushesBesideSearches(t *testing.T) {
	u, nodes, prefix := teamMember(t)
	repo := gittest.New(t)
	commitEdition(repo, 0)
	u.in(repo.Dir).push("book")
	var pushed, searches atomic.Int64
	var done atomic.Bool
	var running sync.WaitGroup
	for _, scope := range [][]string{nil, {"--repo", "book"}} {
		running.Go(func() {
			for ; !done.Load() && !t.Failed(); searches.Add(1) {
				if least := int(pushed.Load()); u.edition(scope...) < least {
					t.Errorf("edition %d was lost", least)
				}
			}
		})
	}
	const editions = 12
	for edition := 1; edition <= editions && !t.Failed(); edition++ {
		commitEdition(repo, edition)
		pusher := u.in(repo.Dir)
		if edition == editions/3 && len(nodes) >= 3 {
			if health, _ := fetch(http.MethodGet, nodes[0]+"/_cluster/health/"+prefix+"*?wait_for_status=green&timeout=5m", ""); !strings.Contains(health, `"green"`) {
				t.Errorf("the replicas are not ready: %s", health)
			}
			manager, _ := fetch(http.MethodGet, nodes[0]+"/_cat/cluster_manager?h=node", "")
			running.Go(func() {
				out, err := exec.Command("../../bench/team/opensearch", "kill", strings.Trim(manager, "n \n")).CombinedOutput()
				if t.Logf("killed %s", manager); err != nil {
					t.Errorf("%v\n%s", err, out)
				}
			})
		}
		pusher.push("book")
		pushed.Store(int64(edition))
	}
	done.Store(true)
	running.Wait()
	if t.Logf("%d pushes and %d searches", pushed.Load(), searches.Load()); u.edition() != editions {
		t.Error("the last push was lost")
	}
}

// These need no cluster.
func TestTeamBadInput(t *testing.T) {
	repo := gittest.New(t)
	u := newUser(t, repo.Dir, "LEAN_CTX_REMOTE_TIMEOUT=300ms")
	answering := func(handler http.HandlerFunc) string {
		server := httptest.NewServer(handler)
		t.Cleanup(server.Close)
		return server.URL
	}
	closed := httptest.NewServer(http.NotFoundHandler())
	closed.Close()
	u.fails("there is no commit here", "index", "push", "--remote", closed.URL)
	commitEdition(repo, 1)
	u.fails("no cluster is named", "index", "push")
	u.fails("no cluster is named", "search", "retry", "--repo", "acme/api")
	u.fails("cannot name a repository", "index", "push", "--remote", closed.URL, "--repo", "a b")
	u.fails("must look like https://", "search", "retry", "--remote", "localhost")
	u.with("LEAN_CTX_REMOTE_TIMEOUT=10s").fails("unreachable", "index", "push", "--remote", closed.URL)
	u.fails("too slow to answer", "search", "retry", "--remote", answering(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	}))

	u = u.with("LEAN_CTX_REMOTE_TIMEOUT=30s", "LEAN_CTX_REMOTE_TOKEN=sesame")
	site := answering(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") })
	u.fails("is this the address of OpenSearch?", "compose", "retry", "--remote", site)
	u.fails("must use https", "search", "retry", "--remote", strings.Replace(site, "127.0.0.1", "0.0.0.0", 1)) // the same mock, not named as loopback
	// One node that fails does not hide another.
	failing := answering(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		fmt.Fprint(w, `{"name": "n1", "cluster_name": "c", "version": {"number": "3.5.0"}}`)
	})
	u.fails("is this the address of OpenSearch?", "search", "retry", "--remote", failing+","+closed.URL+","+site)
	echoing := answering(func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusForbidden)
		fmt.Fprintf(w, `{"error": {"type": "security_exception", "reason": %q}}`, r.Header.Get("Authorization"))
	})
	out := u.fails("403 security_exception", "search", "retry", "--remote", echoing) +
		u.fails("must hold no credentials", "search", "retry", "--remote", strings.Replace(echoing, "//", "//ci:sesame@", 1))
	if strings.Contains(out, "sesame") {
		t.Error(out)
	}
}
