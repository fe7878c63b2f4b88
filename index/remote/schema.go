package remote

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"net/http"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/embed"
	"github.com/leanctx/lean-ctx/index/history"
	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/index/terms"
)

// version is raised when the meaning of what a push stores changes.
const version = 1

// format identifies what terms, vectors and stored documents mean. Unlike the embedded index's,
// it outlasts a better parser or another compiler: a team cannot upgrade every machine at once.
var format = sync.OnceValue(func() string {
	model := embed.Builtin()
	meaning := fmt.Sprint(binary.Size(document.Chunk{}), binary.Size(history.Signals{}), document.Tooling, document.InTest, int(syntax.Section))
	for _, t := range terms.Split("Where is the parseHTTPHeaders2 of retrying_URLs? Größe") {
		meaning += fmt.Sprint(" ", document.TermOf(model, t.Stem))
	}
	return fmt.Sprintf("%d.%08x-%016x", version, uint32(xxh3.HashString(meaning)), model.Fingerprint())
})

// layout identifies the mappings, which no push can change.
var layout = fmt.Sprintf("1-%d", embed.Dim)

func filesIndex() object {
	keyword := object{"type": "keyword"}
	lookup := object{"type": "keyword", "doc_values": false, "ignore_above": 1024}
	number := object{"type": "integer", "index": false}
	weighted := object{"type": "text", "analyzer": "weighted", "index_options": "freqs"}
	blob := object{"type": "binary", "store": true}
	return object{
		// Shards and replicas are left to the cluster's templates.
		"settings": object{
			"index.knn":                          true,
			"index.knn.derived_source.enabled":   false,
			"index.mapping.nested_objects.limit": 1 << 20,
			"index.refresh_interval":             "30s", // a push refreshes when it needs to
			"analysis": object{"analyzer": object{
				"weighted": object{"tokenizer": "whitespace", "filter": []string{"delimited_term_freq"}},
			}},
		},
		"mappings": object{
			"_meta": object{"layout": layout}, "dynamic": "strict",
			"_source": object{"enabled": false}, "_routing": object{"required": true},
			"properties": object{
				"id": keyword, "repo": keyword, "push": lookup, "path": keyword, "language": lookup,
				"name": lookup, "defines": lookup,
				"test": object{"type": "boolean"}, "role": lookup,
				"chunk_count": number, "token_count": number, "terms": weighted, "data": blob, "text": blob,
				"chunks": object{"type": "nested", "properties": object{
					"terms": weighted,
					"vector": object{
						"type": "knn_vector", "dimension": embed.Dim, "data_type": "byte", "space_type": "cosinesimil",
						// The default engine needs native libraries, and kills a node that lacks them.
						"method": object{"name": "hnsw", "engine": "lucene", "parameters": object{"m": 12, "ef_construction": 48}},
					},
				}},
			},
		},
	}
}

func reposIndex() object {
	keyword, number := object{"type": "keyword"}, object{"type": "long"}
	return object{
		"settings": object{"index.number_of_shards": 1, "index.max_result_window": maxRecords},
		"mappings": object{
			"_meta": object{"layout": layout}, "dynamic": false,
			"properties": object{
				"repo": keyword, "format": keyword, "revision": keyword, "settled": object{"type": "boolean"},
				"files": number, "chunks": number, "tokens": number,
			},
		},
	}
}

type mappings map[string]struct {
	Mappings struct {
		Meta struct{ Layout string } `json:"_meta"`
	}
}

func (m mappings) check() error {
	for name, index := range m {
		if index.Mappings.Meta.Layout != layout {
			return fmt.Errorf("the index %s is in another format: delete it and push every repository again, or choose other indexes with LEAN_CTX_REMOTE_INDEX", name)
		}
	}
	return nil
}

// prepare creates the indexes if they are missing.
func (c *Cluster) prepare(ctx context.Context) error {
	for _, index := range []struct {
		name       string
		definition object
	}{{c.files, filesIndex()}, {c.repos, reposIndex()}} {
		_, err := call[mappings](ctx, c, request{method: http.MethodGet, path: "/" + index.name + "/_mapping"})
		if hasStatus(err, http.StatusNotFound) {
			_, err = call[plain](ctx, c, request{http.MethodPut, "/" + index.name, index.definition, true})
			if f, ok := errors.AsType[*failure](err); ok && f.Type == "resource_already_exists_exception" {
				err = nil
			} else if hasStatus(err, http.StatusBadRequest) {
				err = fmt.Errorf("%w (lean-ctx needs OpenSearch 3 with the k-NN plugin)", err)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
