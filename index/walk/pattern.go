package walk

import "strings"

// A rule is one pattern of gitignore(5). Like git, it matches bytes and not characters.
type rule struct {
	ends     byteSet // what a match can end with: a quick way to dismiss most rules
	segments []segment
	anchored bool // matches the whole path, not just the name
	dirOnly  bool
	verdict  Verdict
}

// A segment matches one element of a path. Nil is "**": any number of elements.
type segment []token

// A token is "*", or matches one byte.
type token struct {
	star bool
	set  byteSet
}

type byteSet [4]uint64

func (s *byteSet) has(c byte) bool { return s[c>>6]>>(c&63)&1 != 0 }

func (s *byteSet) addRange(lo, hi byte) {
	for c := int(lo); c <= int(hi); c++ {
		s[c>>6] |= 1 << (c & 63)
	}
}

func (s byteSet) complement() byteSet { return byteSet{^s[0], ^s[1], ^s[2], ^s[3]} }

// parseRule fails on a pattern that can match nothing.
func parseRule(pattern string) (r rule, ok bool) {
	r.verdict = Exclude
	if pattern, ok = strings.CutPrefix(pattern, "!"); ok {
		r.verdict = Include
	}
	pattern, r.dirOnly = strings.CutSuffix(pattern, "/")
	r.anchored = strings.Contains(pattern, "/")
	pattern = strings.TrimPrefix(pattern, "/")

	anyByte := byteSet{}.complement()
	r.segments = []segment{{}}
	for i := 0; i < len(pattern); i++ {
		t := token{star: pattern[i] == '*', set: anyByte}
		switch pattern[i] {
		case '*', '?':
		case '[':
			var width int
			if t.set, width = parseClass(pattern[i:]); width == 0 {
				return r, false
			}
			i += width - 1
		case '\\':
			if i++; i == len(pattern) {
				return r, false
			}
			fallthrough
		default:
			if pattern[i] == '/' {
				r.segments = append(r.segments, segment{})
				continue
			}
			t.set = byteSet{}
			t.set.addRange(pattern[i], pattern[i])
		}
		last := &r.segments[len(r.segments)-1]
		*last, r.ends = append(*last, t), t.set
	}
	for i, s := range r.segments {
		if r.anchored && s.isDoubleStar() {
			r.segments[i] = nil
			if i == len(r.segments)-1 { // a/** matches what is in a, but not a
				r.segments = append(r.segments, s)
			}
		}
	}
	return r, pattern != ""
}

func (s segment) isDoubleStar() bool {
	for _, t := range s {
		if !t.star {
			return false
		}
	}
	return len(s) > 1
}

// parseClass reads the bracket expression that starts s. The width is 0 if it is malformed.
func parseClass(s string) (set byteSet, width int) {
	first := 1
	negated := strings.HasPrefix(s, "[!") || strings.HasPrefix(s, "[^")
	if negated {
		first++
	}
	rangeFrom := -1
	for i := first; i < len(s); i++ {
		if s[i] == ']' && i > first {
			if negated {
				set = set.complement()
			}
			return set, i + 1
		}
		if name, _, _ := strings.Cut(s[i:], "]"); len(name) > 2 && name[:2] == "[:" && name[len(name)-1] == ':' {
			ranges := namedClass(name[2 : len(name)-1])
			if ranges == "" {
				break
			}
			for ; ranges != ""; ranges = ranges[2:] {
				set.addRange(ranges[0], ranges[1])
			}
			i, rangeFrom = i+len(name), -1
			continue
		}
		isRange := s[i] == '-' && rangeFrom >= 0 && i+1 < len(s) && s[i+1] != ']'
		if isRange {
			i++
		}
		if s[i] == '\\' && i+1 < len(s) {
			i++
		}
		if isRange {
			set.addRange(byte(rangeFrom), s[i])
			rangeFrom = -1
		} else {
			set.addRange(s[i], s[i])
			rangeFrom = int(s[i])
		}
	}
	return set, 0
}

// namedClass gives a POSIX class as pairs of first and last byte.
func namedClass(name string) string {
	return map[string]string{
		"alnum": "09AZaz", "alpha": "AZaz", "blank": "\t\t  ", "cntrl": "\x00\x1f\x7f\x7f",
		"digit": "09", "graph": "!~", "lower": "az", "print": " ~",
		"punct": "!/:@[`{~", "space": "\t\n\r\r  ", "upper": "AZ", "xdigit": "09AFaf",
	}[name]
}

func (r *rule) match(rel, name string, isDir bool) bool {
	switch {
	case r.dirOnly && !isDir:
		return false
	case !r.anchored:
		return r.segments[0].match(name)
	}
	// As in segment.match, with elements for bytes and ** for *.
	s, at, retryS, retryAt := 0, 0, -1, 0
	for at <= len(rel) {
		element, _, _ := strings.Cut(rel[at:], "/")
		switch {
		case s < len(r.segments) && r.segments[s] == nil:
			s++
			retryS, retryAt = s, at+len(element)+1
		case s < len(r.segments) && r.segments[s].match(element):
			s++
			at += len(element) + 1
		case retryS >= 0:
			s, at = retryS-1, retryAt
		default:
			return false
		}
	}
	return s == len(r.segments)
}

// match backtracks only to the latest star, so no pattern takes exponential time.
func (s segment) match(name string) bool {
	t, at, retryT, retryAt := 0, 0, -1, 0
	for at < len(name) {
		switch {
		case t < len(s) && s[t].star:
			t++
			retryT, retryAt = t, at+1
		case t < len(s) && s[t].set.has(name[at]):
			t++
			at++
		case retryT >= 0:
			t, at = retryT, retryAt
			retryAt++
		default:
			return false
		}
	}
	for t < len(s) && s[t].star {
		t++
	}
	return t == len(s)
}
