package templates

import (
	"fmt"
	"html/template"
	"strings"
	"time"

	"rsc.io/qr"

	"parlor/domain/prose"
)

var functions = template.FuncMap{
	"asset":   AssetURL,
	"preload": preload,
	"icon":    icon,
	"qr":      qrCode,
	"count":   prose.Count,
	"capital": capital,
	"when":    when,
	"iso":     func(t time.Time) string { return t.UTC().Format(time.RFC3339) },
	"lines":   func(lines []string) string { return strings.Join(lines, "\n") },
	"spaced":  func(code string) string { return code[:len(code)/2] + " " + code[len(code)/2:] },
}

// icon draws one of the symbols in shapes.svg, as decoration. It takes a string
// or any type based on one, such as a shape.
func icon(name any) template.HTML {
	href := template.HTMLEscapeString(fmt.Sprintf("%s#%s", AssetURL("shapes.svg"), name))
	return template.HTML(`<svg class="icon" viewBox="0 0 100 100" aria-hidden="true"><use href="` + href + `"/></svg>`) //nolint:gosec // The name is escaped.
}

// qrCode is black on white in both themes, because cameras expect that.
func qrCode(label, text string) (template.HTML, error) {
	code, err := qr.Encode(text, qr.M)
	if err != nil {
		return "", err
	}
	const quietZone = 4
	var path strings.Builder
	for y := range code.Size {
		// Each run of black squares in a row is one rectangle.
		for x := 0; x < code.Size; x++ {
			start := x
			for code.Black(x, y) {
				x++
			}
			if x > start {
				fmt.Fprintf(&path, "M%d %dh%dv1H%dz", start+quietZone, y+quietZone, x-start, start+quietZone)
			}
		}
	}
	return template.HTML(fmt.Sprintf( //nolint:gosec // The label is escaped, and the rest is numbers.
		`<svg class="qr" role="img" aria-label="%s" viewBox="0 0 %[2]d %[2]d" shape-rendering="crispEdges">`+
			`<rect width="100%%" height="100%%" fill="#fff"/><path fill="#000" d="%s"/></svg>`,
		template.HTMLEscapeString(label), code.Size+2*quietZone, path.String())), nil
}

// capital takes a string or any type based on one.
func capital(text any) string { return prose.Capital(fmt.Sprint(text)) }

// when shows a time in UTC, which the page's script turns into the reader's own.
func when(t time.Time) template.HTML {
	t = t.UTC()
	return template.HTML(`<time datetime="` + t.Format(time.RFC3339) + `" data-local>` + t.Format("2 Jan 2006, 15:04 UTC") + `</time>`) //nolint:gosec // It is a time.
}
