package analyst

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/labstack/echo/v4"

	"parlor/http/internal/web"
)

func TestAFileThatFailsHalfWayDoesNotLookWhole(t *testing.T) {
	routes := echo.New()
	routes.GET("/", func(c echo.Context) error {
		return sendFile(c, func(w io.Writer) error {
			_, _ = w.Write(make([]byte, 1<<16))
			return errors.New("the statistics went away")
		})
	}, web.RecoverPanics)
	server := httptest.NewServer(routes)
	defer server.Close()
	req, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL, nil)
	res, err := server.Client().Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer res.Body.Close()
	if _, err := io.ReadAll(res.Body); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("reading it ended with %v", err)
	}
}
