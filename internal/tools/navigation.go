package tools

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/leanctx/lean-ctx/compose"
	"github.com/leanctx/lean-ctx/index/graph"
	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/readers"
	"github.com/leanctx/lean-ctx/retrieval"
	"github.com/leanctx/lean-ctx/retrieval/navigate"
)

// GraphRequest is a question about the symbol graph.
type GraphRequest struct {
	Name, Path, Kind string
	Depth            int // 0 for the default
	Limit            int // the rows of a list in the text; 0 for all
}

// Navigation is an answer from the graph, as text and as complete data for JSON.
type Navigation struct {
	Text string
	Data any
}

// ask runs a query on the project of q.Path, and passes it that path within the project.
func (q GraphRequest) ask(ctx context.Context, env *Env, query func(n *navigate.Navigator, within string) (Navigation, error)) (answer Navigation, err error) {
	if q.Limit < 0 {
		return answer, fmt.Errorf("the limit is %d: use a number of rows, or 0 for all", q.Limit)
	}
	scope, err := env.Scope(q.Path)
	if errors.Is(err, fs.ErrNotExist) {
		if abs, jailed := env.Jail.Resolve(q.Path); jailed == nil {
			err = readers.Missing(ctx, env.Root(), abs, env.Relative)
		}
	}
	if err != nil {
		return answer, err
	}
	err = scope.Fresh(ctx, func(local retrieval.Local) (err error) {
		answer, err = query(navigate.New(local.Snapshot, env.Redactor.RedactRange), scope.Within)
		return err
	})
	if scope.Root != "" {
		answer.Text = "in " + scope.Root + ":\n" + answer.Text
	}
	return answer, err
}

func (q GraphRequest) aboutName(ctx context.Context, env *Env, defaultDepth int, query func(*navigate.Navigator, navigate.Query, int) (Navigation, error)) (Navigation, error) {
	named := navigate.Query{Name: q.Name, Kind: q.Kind}
	depth, err := navigate.CheckDepth(q.Depth, defaultDepth, navigate.MaxDepth)
	if err = errors.Join(named.Check(), err); err != nil {
		return Navigation{}, err
	}
	return q.ask(ctx, env, func(n *navigate.Navigator, within string) (Navigation, error) {
		named.Within = within
		return query(n, named, depth)
	})
}

// Symbol finds the definitions of a name.
func Symbol(ctx context.Context, env *Env, q GraphRequest) (Navigation, error) {
	return q.aboutName(ctx, env, 1, func(n *navigate.Navigator, query navigate.Query, _ int) (Navigation, error) {
		symbols, err := n.Symbols(query)
		return Navigation{compose.Symbols(symbols), symbols}, err
	})
}

// Callers lists the calls of a name.
func Callers(ctx context.Context, env *Env, q GraphRequest) (Navigation, error) {
	type row struct {
		File   string `json:"file"`
		Line   int    `json:"line"`
		Caller string `json:"caller"`
		Sure   bool   `json:"sure"`
		Callee string `json:"callee,omitempty"`
		Depth  int    `json:"depth,omitempty"`
	}
	return q.aboutName(ctx, env, 1, func(n *navigate.Navigator, query navigate.Query, depth int) (Navigation, error) {
		r, err := n.Callers(query, depth)
		if err != nil {
			return Navigation{}, err
		}
		rows := make([]row, len(r.Calls))
		for i, c := range r.Calls {
			if rows[i] = (row{File: c.File, Line: c.Line, Caller: c.Caller, Sure: c.Certainty == graph.Sure}); depth > 1 {
				rows[i].Callee, rows[i].Depth = c.Callee.Name, c.Depth
			}
		}
		return Navigation{compose.Callers(n, r, q.Limit), rows}, nil
	})
}

// Callees lists the calls that a name's definition makes.
func Callees(ctx context.Context, env *Env, q GraphRequest) (Navigation, error) {
	type row struct {
		File     string `json:"file"`
		Line     int    `json:"line"`
		Callee   string `json:"callee"`
		Sure     bool   `json:"sure"`
		Others   int    `json:"others,omitempty"`
		Caller   string `json:"caller"`
		CallFile string `json:"call_file"`
		CallLine int    `json:"call_line"`
		Depth    int    `json:"depth"`
	}
	return q.aboutName(ctx, env, 1, func(n *navigate.Navigator, query navigate.Query, depth int) (Navigation, error) {
		r, err := n.Callees(query, depth)
		if err != nil {
			return Navigation{}, err
		}
		rows := make([]row, len(r.Calls))
		for i, c := range r.Calls {
			rows[i] = row{c.Callee.Path, c.Callee.Start, c.Callee.Name, c.Certainty == graph.Sure, c.Others, c.Caller, c.File, c.Line, c.Depth}
		}
		return Navigation{compose.Callees(r, q.Limit), rows}, nil
	})
}

// Impact lists what depends on q.Name: a file or folder if there is one, or else a definition.
func Impact(ctx context.Context, env *Env, q GraphRequest) (Navigation, error) {
	if strings.TrimSpace(q.Name) == "" {
		return Navigation{}, errors.New("give a path or a symbol, or use the action diff for the uncommitted changes")
	}
	if _, err := env.Scope(q.Name); !errors.Is(err, fs.ErrNotExist) {
		q.Path = q.Name
		return q.impact(ctx, env, (*navigate.Navigator).ImpactOfPath)
	}
	if err := (navigate.Query{Name: q.Name}).Check(); err != nil {
		return Navigation{}, err
	}
	answer, err := q.impact(ctx, env, func(n *navigate.Navigator, within string, depth int) (*navigate.Impact, error) {
		return n.ImpactOfName(navigate.Query{Name: q.Name, Within: within}, depth)
	})
	if errors.Is(err, navigate.ErrNotFound) && (strings.Contains(q.Name, "/") || syntax.Language(q.Name) != "text") && !strings.ContainsAny(q.Name, ":#") {
		q.Path = q.Name // it was meant as a file, so say which are near
		return q.impact(ctx, env, (*navigate.Navigator).ImpactOfPath)
	}
	return answer, err
}

// ImpactOfChanges lists what depends on the uncommitted changes within q.Path.
func ImpactOfChanges(ctx context.Context, env *Env, q GraphRequest) (Navigation, error) {
	return q.impact(ctx, env, func(n *navigate.Navigator, within string, depth int) (*navigate.Impact, error) {
		return n.ImpactOfChanges(ctx, within, depth)
	})
}

func (q GraphRequest) impact(ctx context.Context, env *Env, query func(*navigate.Navigator, string, int) (*navigate.Impact, error)) (Navigation, error) {
	depth, err := navigate.CheckDepth(q.Depth, navigate.DefaultImpactDepth, navigate.MaxImpactDepth)
	if err != nil {
		return Navigation{}, err
	}
	return q.ask(ctx, env, func(n *navigate.Navigator, within string) (Navigation, error) {
		impact, err := query(n, within, depth)
		if err != nil {
			return Navigation{}, err
		}
		return Navigation{compose.Impact(impact, q.Limit), impact}, nil
	})
}

func related(ctx context.Context, env *Env, q GraphRequest) (Navigation, error) {
	return q.ask(ctx, env, func(n *navigate.Navigator, within string) (Navigation, error) {
		r, err := n.Related(within)
		if err != nil {
			return Navigation{}, err
		}
		return Navigation{Text: compose.Related(r, q.Limit)}, nil
	})
}
