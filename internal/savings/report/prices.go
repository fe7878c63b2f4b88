package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/savings"
)

// Price is a model's, in US dollars for a million tokens.
type Price struct {
	Model         string
	Input, Output float64
}

const defaultModel = "default"

// listPrices are for uncached tokens. docs/savings.md has their sources.
var listPrices = []Price{
	{defaultModel, 2.5, 10},
	{"claude-fable-5-1", 10, 50},
	{"claude-opus-5-5", 4, 20},
	{"claude-opus-5", 5, 25},
	{"claude-sonnet-5-5", 2, 10},
	{"claude-sonnet-4-5", 3, 15},
	{"gpt-5.5", 5, 30},
	{"gpt-5.4", 2.5, 15},
	{"gpt-5.3-codex", 1.75, 14},
}

// PriceOf looks a model up in the settings, then in the built-in table. An empty name is the settings' own model.
func PriceOf(model string, settings *config.Settings) (Price, error) {
	model = cmp.Or(model, settings.Model, defaultModel)
	price, known := Price{Model: model}, slices.Sorted(maps.Keys(settings.Prices))
	for _, listed := range listPrices {
		if known = append(known, listed.Model); strings.EqualFold(listed.Model, model) {
			price = listed
		}
	}
	if !slices.Contains(known, price.Model) {
		return price, fmt.Errorf("no prices for the model %q; there are %s\nAdd yours with: lean-ctx config set prices.NAME.input 3 (and .output)",
			model, printable(strings.Join(known, ", ")))
	}
	if settings.Source("prices."+price.Model+".input") != "default" {
		price.Input = settings.Prices[price.Model].Input
	}
	if settings.Source("prices."+price.Model+".output") != "default" {
		price.Output = settings.Prices[price.Model].Output
	}
	return price, nil
}

func (p Price) String() string {
	return fmt.Sprintf("%s/M input · %s/M output", usd(p.Input), usd(p.Output))
}

// label names the model, unless it is the default.
func (p Price) label() string {
	if p.Model == defaultModel {
		return "default prices"
	}
	return shorten(printable(p.Model), 32)
}

// A cost is in dollars. The model reads answers as input, and writes requests as output.
type cost struct{ input, output float64 }

func (c cost) total() float64 { return c.input + c.output }

func (p Price) of(input, output int64) cost {
	return cost{float64(input) * p.Input / 1e6, float64(output) * p.Output / 1e6}
}

func (p Price) without(s savings.Sums) cost { return p.of(s.Without(), s.Request-s.Retries) }
func (p Price) with(s savings.Sums) cost    { return p.of(s.With(), s.Request) }
func (p Price) gain(s savings.Sums) cost    { return p.of(s.Net(), -s.Retries) }

func (p Price) saved(s savings.Sums) float64 { return p.gain(s).total() }
