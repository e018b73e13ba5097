package delivery

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"syscall"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"parlor/domain/webhook"
)

const (
	// Timeout bounds one try.
	Timeout       = 10 * time.Second
	maxReplyBytes = 16 << 10
)

// MessageID is the same in every try of a message.
func MessageID(hook, key string) string { return "msg_" + hook + "_" + key }

// post makes one try. Its errors hold the URL, so only their kind is passed on.
func (c *Courier) post(ctx context.Context, h webhook.Hook, m webhook.Message, body []byte) webhook.Report {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, h.URL, bytes.NewReader(body))
	if err == nil && h.Format == webhook.Standard {
		err = sign(req.Header, h.Secret, MessageID(h.ID, m.Key), c.Engine.Now(), body)
	}
	if err != nil {
		return webhook.Report{Outcome: webhook.Blocked}
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", "Parlor")
	if prepare := chats[h.Format].prepare; prepare != nil {
		prepare(req)
	}
	reply, err := c.client(req.URL.Scheme).Do(req)
	if errors.Is(err, errBlocked) {
		return webhook.Report{Outcome: webhook.Blocked}
	} else if err != nil {
		return webhook.Report{Outcome: webhook.Unreachable}
	}
	defer func() { _ = reply.Body.Close() }()
	return reportOf(reply, h.Format, c.Engine.Now())
}

// refusalBody is what the chats say in a refusal.
type refusalBody struct {
	// ID is Mattermost's name for the error.
	ID string `json:"id"`
	// RetryAfter is Discord's wait, in seconds.
	RetryAfter float64 `json:"retry_after"`
}

// unknownToMattermost is how it answers, with 400, for a deleted webhook. Later versions hide the first behind the second.
var unknownToMattermost = []string{"web.incoming_webhook.invalid.app_error", "web.incoming_webhook.general.app_error"}

func reportOf(reply *http.Response, format webhook.Format, now time.Time) webhook.Report {
	status := reply.StatusCode
	if status/100 == 2 {
		return webhook.Report{Outcome: webhook.Delivered, Status: status}
	}
	var body refusalBody
	_ = json.NewDecoder(io.LimitReader(reply.Body, maxReplyBytes)).Decode(&body) // Without it the status and the headers count.
	deleted := status == http.StatusBadRequest && slices.Contains(unknownToMattermost, body.ID)
	if deleted || status == http.StatusGone || slices.Contains(chats[format].gone, status) {
		return webhook.Report{Outcome: webhook.Gone, Status: status}
	}
	return webhook.Report{Outcome: webhook.Refused, Status: status, Wait: waitOf(reply.Header, body, now)}
}

// client uses no proxy, follows no redirect, and checks each address as it dials.
func (c *Courier) client(scheme string) *http.Client {
	dialer := net.Dialer{
		Timeout: Timeout,
		Control: func(_, address string, _ syscall.RawConn) error {
			to, err := netip.ParseAddrPort(address)
			if err != nil {
				return errBlocked
			}
			return c.Guard.Check(scheme, to)
		},
	}
	return &http.Client{
		Timeout:       Timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			DialContext:            dialer.DialContext,
			DisableKeepAlives:      true,
			TLSHandshakeTimeout:    Timeout,
			MaxResponseHeaderBytes: maxReplyBytes,
		},
	}
}

func sign(header http.Header, secret, id string, now time.Time, body []byte) error {
	signer, err := standardwebhooks.NewWebhook(secret)
	if err != nil {
		return err
	}
	signature, err := signer.Sign(id, now, body)
	header.Set("Webhook-Id", id)
	header.Set("Webhook-Timestamp", strconv.FormatInt(now.Unix(), 10))
	header.Set("Webhook-Signature", signature)
	return err
}

// waitOf reads Discord's retry_after, or else Retry-After, as seconds or a date.
func waitOf(header http.Header, body refusalBody, now time.Time) time.Duration {
	retryAfter := header.Get("Retry-After")
	if date, err := http.ParseTime(retryAfter); err == nil {
		return date.Sub(now)
	}
	seconds := body.RetryAfter
	if seconds == 0 {
		_ = json.Unmarshal([]byte(retryAfter), &seconds) // Without it the backoff counts.
	}
	return time.Duration(min(max(seconds, 0), webhook.Life.Seconds()) * float64(time.Second))
}
