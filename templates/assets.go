package templates

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"net/http"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/tdewolff/minify/v2"
	"github.com/tdewolff/minify/v2/css"
)

//go:embed static
var static embed.FS

// The system's own table is not asked: on Windows it can call a script text/plain.
var contentTypes = map[string]string{
	".css": "text/css; charset=utf-8",
	".js":  "text/javascript; charset=utf-8",
	".svg": "image/svg+xml",
}

// asset is a file as it is served.
type asset struct {
	plain   []byte
	gzipped []byte
	// imports names the scripts that a script imports.
	imports []string
}

type bundle struct {
	// prefix changes with any file, so browsers can keep each for good, and
	// scripts that import each other are always of one build.
	prefix string
	files  map[string]asset
}

var assets = sync.OnceValue(loadBundle)

// loadBundle ignores errors, because embedded files and buffers cannot fail.
func loadBundle() bundle {
	shared, _ := fs.Glob(static, "static/*.*")
	inAreas, _ := fs.Glob(static, "static/*/*")
	files := map[string]asset{}
	digest := sha256.New()
	compressor, _ := gzip.NewWriterLevel(nil, gzip.BestCompression)
	for _, name := range append(shared, inAreas...) {
		plain, _ := static.ReadFile(name)
		switch path.Ext(name) {
		case ".css":
			plain = minifyStyles(plain)
		case ".js":
			plain = scriptComment.ReplaceAll(plain, nil)
		}
		var gzipped bytes.Buffer
		compressor.Reset(&gzipped)
		_, _ = compressor.Write(plain)
		_ = compressor.Close()
		digest.Write(plain)
		name = strings.TrimPrefix(name, "static/")
		files[name] = asset{plain: plain, gzipped: gzipped.Bytes(), imports: importsOf(name, plain)}
	}
	return bundle{prefix: "/static/" + hex.EncodeToString(digest.Sum(nil)[:4]) + "/", files: files}
}

// scriptComment finds JSDoc, and lines that are only a comment. They would be a third of a script's weight.
var scriptComment = regexp.MustCompile(`(?m)^[ \t]*//.*|/\*\*(?s:.*?)\*/`)

// minifyStyles keeps comments and layout from counting against the game page's 40 KB.
// A stylesheet that the minifier cannot read is served as it is written.
func minifyStyles(source []byte) []byte {
	var small bytes.Buffer
	if err := css.Minify(minify.New(), &small, bytes.NewReader(source), nil); err != nil {
		return source
	}
	return small.Bytes()
}

// AssetURL is the path of a file under static/.
func AssetURL(name string) string { return assets().prefix + name }

// Assets serves /static/BUILD/NAME, where the name may start with an area.
// A page of another build gets this build's file, and is told not to keep it.
func Assets() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, name, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/static/"), "/")
		file, ok := assets().files[name]
		if !ok {
			http.NotFound(w, r)
			return
		}
		h := w.Header()
		h.Set("Content-Type", contentTypes[path.Ext(name)])
		h.Set("Vary", "Accept-Encoding")
		if r.URL.Path == AssetURL(name) {
			h.Set("Cache-Control", "public, max-age=31536000, immutable")
		}
		body := file.plain
		if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
			h.Set("Content-Encoding", "gzip")
			body = file.gzipped
		}
		h.Set("Content-Length", strconv.Itoa(len(body)))
		_, _ = w.Write(body) // A client that has gone needs no answer.
	})
}
