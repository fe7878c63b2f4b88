package graph

// rules say how names are found in a language.
type rules struct {
	// family names the languages that can call each other.
	family string
	reach  reach
	// implicitSelf lets a bare name mean a member of the enclosing type.
	implicitSelf bool
	// reopens lets several files add to one type.
	reopens bool
	// loose marks languages where a bare call may be bound by something that we do not follow, such as a block's receiver.
	loose bool
	// extends lets a project add methods to types from elsewhere.
	extends bool
}

// reach is what a file sees beside its own definitions and its imports.
type reach uint8

const (
	nothing    reach = iota
	folder           // the files beside it that declare the same package
	namespace        // the files anywhere that declare the same package
	everything       // every file of its family
)

const (
	cFamily      = "c"
	goFamily     = "go"
	jvmFamily    = "jvm"
	luaFamily    = "lua"
	pythonFamily = "python"
	rustFamily   = "rust"
	scriptFamily = "script"
)

func rulesOf(language string) *rules {
	r := rules{family: language}
	switch language {
	case "go":
		r.reach, r.reopens = folder, true // once for each platform
	case "python", "cython":
		r.family = pythonFamily
	case "javascript", "typescript", "vue", "svelte":
		r.family = scriptFamily
	case "rust":
	case "zig":
		r.implicitSelf = true
	case "java":
		r = rules{family: jvmFamily, reach: namespace, implicitSelf: true}
	case "kotlin", "scala", "groovy":
		r = rules{family: jvmFamily, reach: namespace, implicitSelf: true, loose: true}
	case "csharp":
		r.reach, r.implicitSelf, r.reopens = namespace, true, true
	case "php":
		r.reach = namespace
	case "haskell", "elm":
		r.reach, r.loose = namespace, true
	case "c", "cpp", "objc":
		r = rules{family: cFamily, reach: everything, implicitSelf: true}
	case "ruby", "crystal":
		r.reach, r.implicitSelf, r.reopens, r.loose = everything, true, true, true
	case "elixir":
		r.reach, r.implicitSelf, r.loose = everything, true, true
	case "lua":
		r.reach = everything
	default:
		r.reach, r.implicitSelf = everything, true
	}
	r.extends = language == "csharp" || language == "kotlin" || language == "rust" || language == "swift"
	return &r
}

// IsConstructor reports whether calling its type runs d.
func (d Def) IsConstructor() bool {
	if d.Owner == "" || !d.Kind.Callable() || d.File.family == goFamily {
		return false
	}
	return d.Name == d.File.constructor(d.Owner)
}

// constructor names the method that makes a value of a type.
func (f *File) constructor(typeName string) string {
	switch f.Language {
	case "python":
		return "__init__"
	case "javascript", "typescript", "kotlin":
		return "constructor"
	case "php":
		return "__construct"
	case "swift":
		return "init"
	case "ruby":
		return "initialize"
	}
	return typeName
}
