package deps

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// parseGemfile reads the gem and group calls that have literal arguments. The rest is Ruby, and is passed over.
func parseGemfile(m *Manifest, text []byte) error {
	var (
		comment    = regexp.MustCompile(`(?m)(^|\s)#.*|(?s:^=begin.*?^=end)`)
		continued  = regexp.MustCompile(`,\s+`)
		gem        = regexp.MustCompile(`^gem[ (]\s*['"]([^'"]+)['"]((?:, ?['"][^'"]*['"])*)`)
		groupCall  = regexp.MustCompile(`^group[ (]\s*((?:[:'"]\w+['"]?,? ?)+)`)
		groupParam = regexp.MustCompile(`\bgroups?(?::| *=>) *(?:%[iw])?(\[[^]]*]|[:'"]\w+)`)
		opensBlock = regexp.MustCompile(`^(if|unless|case|begin|def|while)\b|= *(if|case|begin)\b|\bdo( *\|.*\|)?$`)
		word       = regexp.MustCompile(`\w+`)
	)
	groupIn := func(re *regexp.Regexp, line string) string {
		if found := re.FindStringSubmatch(line); found != nil {
			return strings.Join(word.FindAllString(found[1], -1), ",")
		}
		return ""
	}
	blocks := []string{Runtime} // the group in force in each open block
	for line := range strings.Lines(continued.ReplaceAllString(comment.ReplaceAllString(string(text), ""), ", ")) {
		line = strings.TrimSpace(line)
		group := blocks[len(blocks)-1]
		switch found := gem.FindStringSubmatch(line); {
		case found != nil:
			constraints := strings.FieldsFunc(found[2], func(r rune) bool { return r == '"' || r == '\'' || r == ',' })
			constraints = slices.DeleteFunc(constraints, func(s string) bool { return s == " " })
			m.add(cmp.Or(groupIn(groupParam, line), group), found[1], strings.Join(constraints, ","))
		case opensBlock.MatchString(line) && !strings.HasSuffix(line, " end"):
			blocks = append(blocks, cmp.Or(groupIn(groupCall, line), group))
		case line == "end" && len(blocks) > 1:
			blocks = blocks[:len(blocks)-1]
		}
	}
	return nil
}
