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
	"strconv"
	"strings"
	"sync"
)

//go:embed static
var static embed.FS

// The system's own table is not asked: on Windows it can call a script text/plain.
var contentTypes = map[string]string{
	".css": "text/css; charset=utf-8",
	".js":  "text/javascript; charset=utf-8",
	".svg": "image/svg+xml",
}

type asset struct{ plain, packed []byte }

type bundle struct {
	// prefix changes with any file, so browsers can keep each for good, and
	// scripts that import each other are always of one build.
	prefix string
	files  map[string]asset
}

var assets = sync.OnceValue(func() bundle {
	files, digest := map[string]asset{}, sha256.New()
	names, _ := fs.Glob(static, "static/*.*") // Embedded files and buffers cannot fail.
	inAreas, _ := fs.Glob(static, "static/*/*")
	var packed bytes.Buffer
	compressor, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	for _, name := range append(names, inAreas...) {
		plain, _ := static.ReadFile(name)
		packed.Reset()
		compressor.Reset(&packed)
		_, _ = compressor.Write(plain)
		_ = compressor.Close()
		digest.Write(plain)
		files[strings.TrimPrefix(name, "static/")] = asset{plain, bytes.Clone(packed.Bytes())}
	}
	return bundle{prefix: "/static/" + hex.EncodeToString(digest.Sum(nil)[:4]) + "/", files: files}
})

// AssetURL is the path of a file under static/.
func AssetURL(name string) string { return assets().prefix + name }

// Assets serves /static/BUILD/NAME, where the name may start with an area.
// A page of another build gets this build's
// file, and is told not to keep it.
func Assets() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, name, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/static/"), "/")
		file, ok := assets().files[name]
		if !ok {
			http.NotFound(w, r)
			return
		}
		h, body := w.Header(), file.plain
		h.Set("Content-Type", contentTypes[path.Ext(name)])
		h.Set("Vary", "Accept-Encoding")
		if r.URL.Path == AssetURL(name) {
			h.Set("Cache-Control", "public, max-age=31536000, immutable")
		}
		if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
			h.Set("Content-Encoding", "gzip")
			body = file.packed
		}
		h.Set("Content-Length", strconv.Itoa(len(body)))
		_, _ = w.Write(body) // A client that has gone needs no answer.
	})
}
