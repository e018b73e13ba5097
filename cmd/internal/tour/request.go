package tour

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"
)

// crowdConnections is how many requests of a crowd are under way at once.
const crowdConnections = 200

var parameter = regexp.MustCompile(`:(\w+)`)

type answer struct {
	body     []byte
	sent     int
	location string
}

func (t *tour) expand(text string) string {
	return os.Expand(text, func(name string) string { return t.values[name] })
}

func (t *tour) request(c Case, token string) (*http.Request, error) {
	method, path, _ := strings.Cut(c.Pattern(), " ")
	address := t.URL + t.expand(parameter.ReplaceAllString(path, "$$$1"))
	if c.Query != "" {
		address += "?" + t.expand(c.Query)
	}
	body, isFile := t.files[c.Body]
	if !isFile {
		body = file{media: "application/x-www-form-urlencoded", content: []byte(t.expand(c.Body))}
		if strings.HasPrefix(c.Body, "{") {
			body.media = "application/json"
		}
	}
	req, err := http.NewRequestWithContext(t.ctx, method, address, bytes.NewReader(body.content))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Accept-Encoding", "gzip")
	if c.Body != "" {
		req.Header.Set("Content-Type", body.media)
	}
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	return req, nil
}

// send changes nothing in the tour, so a crowd can call it at once.
func (t *tour) send(c Case, token string) (answer, error) {
	req, err := t.request(c, token)
	if err != nil {
		return answer{}, err
	}
	client := t.client
	if c.As == "browser" {
		client = t.browser
	}
	res, err := client.Do(req)
	if err != nil {
		return answer{}, err
	}
	defer res.Body.Close()
	got, err := readAnswer(res)
	if err != nil {
		return answer{}, err
	}
	if want := cmp.Or(c.Status, http.StatusOK); res.StatusCode != want {
		return answer{}, fmt.Errorf("%s has status %d, not %d: %.200s", c.Route, res.StatusCode, want, got.body)
	}
	if !bytes.Contains(got.body, []byte(c.Has)) {
		return answer{}, fmt.Errorf("%s lacks %s: %.200s", c.Route, c.Has, got.body)
	}
	return got, nil
}

// readAnswer reads a whole body, or a stream's first view.
func readAnswer(res *http.Response) (answer, error) {
	var body []byte
	var err error
	if strings.HasPrefix(res.Header.Get("Content-Type"), "text/event-stream") {
		body, err = bufio.NewReader(res.Body).ReadBytes('}')
	} else {
		body, err = io.ReadAll(res.Body)
	}
	if err != nil {
		return answer{}, err
	}
	got := answer{body: body, sent: len(body), location: res.Header.Get("Location")}
	if res.Header.Get("Content-Encoding") != "gzip" {
		return got, nil
	}
	unpacker, err := gzip.NewReader(bytes.NewReader(body))
	if err != nil {
		return answer{}, err
	}
	got.body, err = io.ReadAll(unpacker)
	return got, err
}

// at returns the value at a path such as links.0.id, or "".
func (a answer) at(path string) string {
	var value any
	decoder := json.NewDecoder(bytes.NewReader(a.body))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // What is not JSON has no values.
	for key := range strings.SplitSeq(path, ".") {
		switch parent := value.(type) {
		case map[string]any:
			value = parent[key]
		case []any:
			value = nil
			if i, err := strconv.Atoi(key); err == nil && i < len(parent) {
				value = parent[i]
			}
		}
	}
	if value == nil {
		return ""
	}
	return fmt.Sprint(value)
}

// crowd sends many requests at once. Each comes with its token.
func (t *tour) crowd(count int, each func(i int) (Case, string)) []answer {
	answers := make([]answer, count)
	var group errgroup.Group
	group.SetLimit(crowdConnections)
	for i := range count {
		c, token := each(i)
		group.Go(func() (err error) {
			answers[i], err = t.send(c, token)
			return err
		})
	}
	t.fail(group.Wait())
	return answers
}

// seat has so many players join by the code.
func (t *tour) seat(players int) {
	t.seats = nil
	join := func(int) (Case, string) {
		return Case{Route: "POST /join/:code", Body: `{"name":"` + t.name() + `"}`}, ""
	}
	for _, seat := range t.crowd(players, join) {
		id := seat.at("playerId")
		t.seats = append(t.seats, id)
		t.tokens[id] = seat.at("token")
	}
}

// repeat is a Before that sends one request for every so many players.
func repeat(playersEach int, c Case) func(*tour) {
	return func(t *tour) {
		t.crowd(t.Players/playersEach, func(int) (Case, string) { return c, t.values[c.As] })
	}
}
