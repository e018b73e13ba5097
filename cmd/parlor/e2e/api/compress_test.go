package api_test

import (
	"compress/gzip"
	"io"
	"net/http"
	"strings"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
)

func TestDownloadsAreCompressedForThoseWhoAsk(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	s.Post(m.API("/links"), m.Token, obj{"count": 1200}).OK()
	for _, address := range []string{m.API("/links"), m.API("/links.csv"), m.API("/events"), "/api/openapi.json", "/control/" + m.ID} {
		plain := s.Get(address, m.Token, "Accept-Encoding", "gzip;q=0").OK()
		packed := s.GetEncoded(address, m.Token)
		if packed.Header.Get("Content-Encoding") != "gzip" || len(packed.Body) > len(plain.Body)/2 {
			t.Fatalf("%s has %d of %d bytes: %v", address, len(packed.Body), len(plain.Body), packed.Header)
		}
		unpacker, err := gzip.NewReader(strings.NewReader(packed.Body))
		if err != nil {
			t.Fatal(err)
		}
		unpacked, err := io.ReadAll(unpacker)
		if err != nil || len(unpacked) != len(plain.Body) {
			t.Errorf("%s unpacks to %d of %d bytes: %v", address, len(unpacked), len(plain.Body), err)
		}
		if unpacker.Comment == "" {
			t.Errorf("%s has no padding", address)
		}
	}
	s.Get(m.API("/links.csv"), "").Is(http.StatusUnauthorized, `"error"`)
}

func TestWhatIsNotCompressed(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	room := s.NewUndercover(30, obj{"intro": strings.Repeat("é", 2000)}).AsHost("/start", nil)
	player := room.Tokens[room.View("").Speaker]
	for why, r := range map[string]apptest.Response{
		"a small answer":             s.GetEncoded(room.API("/links"), room.Token),
		"a word beside others' text": s.GetEncoded(room.API(""), player),
		"another site's search":      s.GetEncoded("/control/"+room.ID+"?search=guess", room.Token, "Sec-Fetch-Site", "cross-site", "Cookie", "a=b"),
	} {
		if encoding := r.OK().Header.Get("Content-Encoding"); encoding != "" {
			t.Errorf("%s is sent with %s", why, encoding)
		}
	}
	s.Stream(room.API("/stream"), "Accept-Encoding", "gzip").Until(`"describing"`)
}
