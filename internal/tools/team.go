package tools

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"sync"

	"github.com/leanctx/lean-ctx/index/remote"
	"github.com/leanctx/lean-ctx/retrieval"
)

// ThisProject, in place of repositories' names, asks for the project's own index although a cluster is set.
const ThisProject = "."

var reposParam = Param{Name: "repos", Type: Strings, Description: `In a team's index; "." is this project`, Hidden: true}

// ForTeam returns the tools with repos in their schemas, which is worth its tokens only where a cluster is set.
func ForTeam(all []*Tool) (changed []*Tool) {
	for _, t := range all {
		tool := *t
		tool.Params = slices.Clone(t.Params)
		for i, p := range tool.Params {
			tool.Params[i].Hidden = p.Hidden && p.Name != reposParam.Name
		}
		changed = append(changed, &tool)
	}
	return changed
}

// teamState keeps the connection to a team's index.
type teamState struct {
	mu       sync.Mutex
	options  remote.Options
	clusters []*remote.Cluster // the last has those options; calls in progress may still use the others
}

func (t *teamState) close() {
	for _, c := range t.clusters {
		c.Close()
	}
}

// Cluster returns the team's index that the settings name.
func (e *Env) Cluster() (*remote.Cluster, error) {
	options, err := remote.FromEnvironment(e.Settings.Remote, e.Settings.RemoteCA)
	if err != nil {
		return nil, err
	}
	t := e.team
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.clusters) == 0 || !reflect.DeepEqual(options, t.options) {
		c, err := remote.Open(options)
		if err != nil {
			return nil, err
		}
		t.options, t.clusters = options, append(t.clusters, c)
	}
	return t.clusters[len(t.clusters)-1], nil
}

// AsksTeam reports whether a request goes to a team's index, given the addresses in the settings.
func AsksTeam(addresses []string, request retrieval.Request) bool {
	if len(request.Repos) == 0 {
		return len(addresses) > 0 && request.Like == nil
	}
	return slices.ContainsFunc(request.Repos, func(name string) bool { return name != ThisProject })
}

// searchTeam is search in a team's index. The folder is one of the repositories', and need not exist here.
func searchTeam(ctx context.Context, env *Env, folder string, request retrieval.Request, use func(retrieval.Source, *retrieval.Result) error) error {
	if slices.Contains(request.Repos, ThisProject) {
		return errors.New(`search either "." (this project) or repositories of the team's index`)
	}
	if filepath.IsAbs(folder) {
		folder = env.Relative(folder)
	}
	if request.Filter.Within = path.Clean(folder); !filepath.IsLocal(request.Filter.Within) {
		return fmt.Errorf("%s: in a team's index, a path starts from a repository's root", folder)
	}
	cluster, err := env.Cluster()
	if err != nil {
		return err
	}
	return cluster.Read(ctx, request.Repos, func(view *remote.View) error {
		source := retrieval.NewRemote(ctx, view)
		result, err := retrieval.Search(source, request, env.Redactor.RedactRange)
		if err = errors.Join(err, source.Err()); err != nil {
			return err
		}
		return use(source, result)
	})
}

// SearchesTeam reports whether a tool can answer from a team's index.
func (t *Tool) SearchesTeam() bool {
	return slices.ContainsFunc(t.Params, func(p Param) bool { return p.Name == reposParam.Name })
}
