package deps

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

var samples = []struct{ path, text, want string }{
	{"Cargo.toml", "[workspace.dependencies]\nserde = { version = \"1.0\", features = [\"derive\"] }\n", "workspace serde 1.0"},
	{"core/Cargo.toml", `[package]
name = "core"
version.workspace = true
[dependencies]
serde.workspace = true
util = { path = "../util" }
[target.'cfg(unix)'.dependencies]
libc = "0.2"
[target.'cfg(wasi)'.dependencies]
libc = "0.2"
[dev-dependencies.tempfile]
version = "3"
`, "deps serde 1.0|deps util ../util|deps libc 0.2|dev tempfile 3"},
	{"composer.json", `{"require": {"php": ">=8.1"}, "require-dev": []}`, "deps php >=8.1"},
	{"package.json", `{"peerDependencies": {"b": "2"}, "dependencies": {"@x/a": "workspace:*"}}`, "deps @x/a workspace:*|peer b 2"},
	{"go.mod", "module m\n\ngo 1.22\n\nrequire example.com/a v1.0.0\n", "deps example.com/a v1.0.0"},
	{"Gemfile", `gem 'rails', '~> 7.1', '>= 7.1.2' # web
# gem 'old'
group :development, :test do
  if ENV['X']
    gem "pry"
  end
  gem "rspec",
    "3.0", require: false
end
gem 'puma', group: :production
gem 'rake'
`, "deps rails ~> 7.1,>= 7.1.2|deps rake |development,test pry |development,test rspec 3.0|production puma "},
	{"requirements-dev.txt", `# café
-r requirements.txt
requests[socks] >= 2.0, <3 ; python_version > "3.8"
numpy==2.0 \
    --hash=sha256:00
-e git+https://example.com/x.git#egg=x
./local  # ours
`, "deps requests >=2.0,<3|deps numpy ==2.0|deps x git+https://example.com/x.git|deps ./local "},
	{"pyproject.toml", `[project]
dependencies = ["click>=8", "x @ https://example.com/x.zip"]
[dependency-groups]
test = ["pytest", {include-group = "lint"}]
[tool.poetry.group.docs.dependencies]
sphinx = { version = "^7" }
`, "deps click >=8|deps x https://example.com/x.zip|test pytest |docs sphinx ^7"},
	{"pom.xml", `<?xml version="1.0" encoding="ISO-8859-1"?>
<project><groupId>g</groupId><version>2</version><properties><v>4.13</v></properties>
<dependencyManagement><dependencies><dependency><groupId>j</groupId><artifactId>unit</artifactId><version>${v}</version></dependency></dependencies></dependencyManagement>
</project>`, "managed j:unit 4.13"},
	{"lib/pom.xml", `<project><parent><groupId>g</groupId><version>2</version></parent><dependencies>
<dependency><groupId>j</groupId><artifactId>unit</artifactId><scope>test</scope></dependency>
<dependency><groupId>${project.groupId}</groupId><artifactId>api</artifactId><version>${project.version}</version></dependency>
</dependencies></project>`, "deps g:api 2|test j:unit 4.13"},
}

func TestManifestsAsPeopleSaveThem(t *testing.T) {
	for form, save := range map[string]func(string) string{
		"clean":            func(s string) string { return s },
		"CRLF with a BOM":  func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
		"CR":               strings.NewReplacer("\n", "\r").Replace,
		"no final newline": strings.TrimSpace,
		"Latin-1":          strings.NewReplacer("é", "\xe9").Replace,
		"UTF-16": func(s string) string {
			s, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return s
		},
	} {
		root := t.TempDir()
		for _, s := range samples {
			name := filepath.Join(root, s.path)
			_ = os.Mkdir(filepath.Dir(name), 0o755) // a failure shows next
			if err := os.WriteFile(name, []byte(save(s.text)), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		manifests, err := Read(t.Context(), root)
		if err != nil {
			t.Fatal(err)
		}
		got := map[string]string{}
		for _, m := range manifests {
			var each []string
			for _, d := range m.Dependencies {
				each = append(each, fmt.Sprint(d.Group, " ", d.Name, " ", d.Version))
			}
			got[m.Path] = m.Error + strings.Join(each, "|")
		}
		for _, s := range samples {
			if got[s.path] != s.want {
				t.Errorf("%s, %s:\ngot  %s\nwant %s", s.path, form, got[s.path], s.want)
			}
		}
	}
}

func FuzzManifest(f *testing.F) {
	for i, s := range samples {
		f.Add(uint8(i), s.text)
	}
	f.Fuzz(func(t *testing.T, kind uint8, text string) {
		m := Manifest{Path: samples[int(kind)%len(samples)].path, shared: map[string]string{}}
		_, parse := parserFor(m.Path)
		if parse(&m, []byte(text)) == nil {
			m.inherit(nil)
		}
		if len(m.Dependencies) > len(text) {
			t.Fatalf("%d dependencies in %q", len(m.Dependencies), text)
		}
	})
}
