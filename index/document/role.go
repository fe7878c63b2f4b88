package document

// Role divides the files, so that tests and prose, which match many questions, do not crowd out the source.
type Role uint8

// The roles of a file, and their number.
const (
	SourceRole Role = iota
	TestRole
	ProseRole
	OtherRole
	Roles
)

// Role returns the role of a file that has these traits.
func (t Traits) Role() Role {
	switch {
	case t.Has(Fixture | Changelog):
		return OtherRole
	case t.Has(Test):
		return TestRole
	case t.Has(Prose):
		return ProseRole
	case t.Has(Example | Data | Generated | InDocs):
		return OtherRole
	}
	return SourceRole
}
