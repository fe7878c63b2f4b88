package report

import (
	"fmt"
	"html"
	"slices"
	"strings"
)

// Card is a few figures to share, as an image or a page. Neither loads anything.
type Card struct {
	title, corner string
	headline      stat
	stats         []stat // at most four
	bars          []int64
	barsLabel     string
	notes         []string
}

const (
	background = "#0d1424"
	panel      = "#172036"
	ink        = "#eef2fa"
	faint      = "#9aa8c4"
	gainColor  = "#4ade9b"
	lossColor  = "#ff7b84"
	fonts      = "system-ui, Helvetica, Arial, sans-serif"
)

// markup builds XML or HTML. Executing a template would keep the linker from dropping unused methods.
type markup struct{ strings.Builder }

// add escapes every string among the arguments, so that text cannot become markup.
func (m *markup) add(format string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = html.EscapeString(printable(text))
		}
	}
	fmt.Fprintf(m, format+"\n", args...)
}

func (s stat) color(plain string) string {
	if s.loss {
		return lossColor
	}
	return plain
}

func (c Card) summary() string { return c.headline.value + " " + c.headline.label + ", " + c.corner }

// chart draws the bars in a rectangle. Losses hang below the axis.
func (c Card) chart(m *markup, x, y, width, height float64) {
	top, bottom := max(slices.Max(c.bars), 0), min(slices.Min(c.bars), 0)
	if top == bottom {
		top = 1
	}
	scale, cell := height/float64(top-bottom), width/float64(len(c.bars))
	axis := y + float64(top)*scale
	for i, n := range c.bars {
		m.add(`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" rx="2" fill="%s"/>`,
			x+(float64(i)+0.12)*cell, axis-float64(max(n, 0))*scale, 0.76*cell, float64(abs(n))*scale, stat{loss: n < 0}.color(gainColor))
	}
	m.add(`<path d="M%.1f %.1fh%.1f" stroke="%s"/>`, x, axis, width, faint)
}

// SVG has the size of a link's preview.
func (c Card) SVG() string {
	var m markup
	text := func(x, y, size, weight int, anchor, color, text string) {
		m.add(`<text x="%d" y="%d" font-size="%d" font-weight="%d" text-anchor="%s" fill="%s">%s</text>`, x, y, size, weight, anchor, color, text)
	}
	m.add(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1200 630" role="img" font-family="%s">`, fonts)
	m.add(`<title>%s: %s</title>`, c.title, c.summary())
	m.add(`<rect width="1200" height="630" fill="%s"/>`, background)
	text(60, 86, 36, 700, "start", ink, c.title)
	text(1140, 86, 24, 400, "end", faint, c.corner)
	text(60, 260, 120, 700, "start", c.headline.color(gainColor), c.headline.value)
	text(60, 320, 32, 400, "start", faint, c.headline.label)
	if len(c.bars) > 0 {
		c.chart(&m, 660, 140, 480, 150)
		text(1140, 320, 20, 400, "end", faint, c.barsLabel)
	}
	for i, s := range c.stats {
		x := 60 + 275*i
		m.add(`<rect x="%d" y="370" width="255" height="130" rx="14" fill="%s"/>`, x, panel)
		text(x+20, 432, min(40, 310/max(columns(s.value), 1)), 700, "start", s.color(ink), s.value)
		text(x+20, 472, 22, 400, "start", faint, s.label)
	}
	for i, note := range c.notes {
		text(60, 552+32*i, 21, 400, "start", faint, note)
	}
	m.add(`</svg>`)
	return m.String()
}

const pageStyle = `<style>
body { margin: 0; background: ` + background + `; color: ` + ink + `; font: 1rem/1.5 ` + fonts + `; overflow-wrap: anywhere }
main { max-width: 52rem; margin: auto; padding: clamp(1rem, 5vw, 4rem) }
header { display: flex; flex-wrap: wrap; gap: 0 2rem; align-items: baseline; justify-content: space-between }
h1, p, figure { margin: 0 }
p, figcaption { color: ` + faint + ` }
b { display: block; font-size: 1.6rem }
.headline { margin: 2.5rem 0; font-size: 1.4rem }
.headline b { font-size: clamp(3rem, 15vw, 7rem); line-height: 1.1 }
.stats { display: grid; gap: .75rem; grid-template-columns: repeat(4, 1fr); margin: 2rem 0 }
.stats p { background: ` + panel + `; border-radius: .75rem; padding: 1rem }
@media (max-width: 44rem) { .stats { grid-template-columns: repeat(2, 1fr) } .stats p { padding: .75rem; font-size: .875rem } b { font-size: 1.25rem } }
</style>
`

// Page is a whole HTML page. The addresses at which it and its image will be hosted, if any, are for link previews.
func (c Card) Page(pageURL, imageURL string) string {
	var m markup
	m.add(`<!doctype html><html lang="en"><head><meta charset="utf-8">`)
	m.add(`<meta name="viewport" content="width=device-width, initial-scale=1">`)
	m.add(`<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`)
	m.add(`<title>%s</title>`, c.title)
	for _, tag := range [][2]string{{"type", "website"}, {"title", c.title}, {"description", c.summary()}, {"url", pageURL}, {"image", imageURL}} {
		if pageURL != "" && tag[1] != "" {
			m.add(`<meta property="og:%s" content="%s">`, tag[0], tag[1])
		}
	}
	m.WriteString(pageStyle)
	m.add(`</head><body><main><header><h1>%s</h1><p>%s</p></header>`, c.title, c.corner)
	m.add(`<p class="headline"><b style="color: %s">%s</b> %s</p>`, c.headline.color(gainColor), c.headline.value, c.headline.label)
	if len(c.bars) > 0 {
		m.add(`<figure><svg viewBox="0 0 600 122" role="img" aria-label="%s">`, c.barsLabel)
		c.chart(&m, 0, 1, 600, 120)
		m.add(`</svg><figcaption>%s</figcaption></figure>`, c.barsLabel)
	}
	m.add(`<div class="stats">`)
	for _, s := range c.stats {
		m.add(`<p><b style="color: %s">%s</b> %s</p>`, s.color(ink), s.value, s.label)
	}
	m.add(`</div>`)
	for _, note := range c.notes {
		m.add(`<p>%s</p>`, note)
	}
	m.add(`</main></body></html>`)
	return m.String()
}
