package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"

	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/tokens"
	"github.com/leanctx/lean-ctx/readers"
)

const (
	conversations = 60
	readsEach     = 8
	workingSet    = 40
)

// habits are simulated agents: the chance that one needs all of a file, by the file's number.
var habits = []struct {
	name  string
	needs func(file int) float64
}{
	{"edits a third of the files", func(file int) float64 { return [...]float64{1, 0.1, 0.1}[file%3] }},
	{"always wants the text", func(int) float64 { return 1 }},
	{"wants it half the time", func(int) float64 { return 0.5 }},
	{"seldom wants it", func(int) float64 { return 0.1 }},
}

func replay(ctx context.Context, dirs []string) error {
	var files []*readers.File
	for _, dir := range dirs {
		found, err := sources(ctx, dir)
		if err != nil {
			return err
		}
		files = append(files, found...)
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })
	files = files[:min(len(files), workingSet)]
	fmt.Printf("%-28s %21s %15s\n", "the agent", "tokens: fixed, learnt", "calls")
	for _, habit := range habits {
		data, err := os.MkdirTemp("", "lean-ctx-replay-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(data)
		var cost, calls [2]int
		for i, predictor := range []*readers.Predictor{nil, readers.NewPredictor(config.DirsIn(data))} {
			if cost[i], calls[i], err = play(files, habit.needs, predictor); err != nil {
				return err
			}
		}
		fmt.Printf("%-28s %10d %10d %7d %7d  %+.1f%% tokens\n", habit.name, cost[0], cost[1], calls[0], calls[1], 100*float64(cost[1])/float64(cost[0])-100)
	}
	return nil
}

// play reads in auto, and again in full where the agent needs the text and has not got it. Only answers are counted.
func play(files []*readers.File, needs func(int) float64, predictor *readers.Predictor) (cost, calls int, err error) {
	random := rand.New(rand.NewPCG(2, 2))
	for conversation := range conversations {
		r := newReader(fmt.Sprint(conversation))
		r.Predictor = predictor
		for _, i := range random.Perm(len(files))[:min(len(files), readsEach)] {
			needed := random.Float64() < needs(i)
			for _, mode := range []readers.Mode{readers.Auto, readers.Full} {
				view, err := r.Read(files[i], readers.Request{Mode: mode})
				if err != nil {
					return 0, 0, err
				}
				if cost, calls = cost+tokens.Count(view.Text), calls+1; !needed || view.Form == readers.Whole {
					break
				}
			}
		}
	}
	return cost, calls, nil
}
