package signin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"golang.org/x/oauth2"

	"parlor/http/config"
)

const discordIssuer = "https://discord.com"

// discord is plain OAuth 2, so the person comes from its API.
func discord(own config.OAuthClient) *service {
	return &service{
		read:     readDiscordUser,
		askAgain: oauth2.SetAuthURLParam("prompt", "consent"),
		oauth: oauth2.Config{
			ClientID:     own.ID,
			ClientSecret: own.Secret,
			Scopes:       []string{"identify"},
			Endpoint: oauth2.Endpoint{
				AuthURL:   discordIssuer + "/oauth2/authorize",
				TokenURL:  discordIssuer + "/api/oauth2/token",
				AuthStyle: oauth2.AuthStyleInHeader,
			},
		},
	}
}

func readDiscordUser(ctx context.Context, token *oauth2.Token, _ string) (person, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, discordIssuer+"/api/v10/users/@me", nil)
	if err != nil {
		return person{}, err
	}
	request.Header.Set("User-Agent", "DiscordBot (Parlor, 1)") // Discord asks every client of its API for this form.
	reply, err := oauth2.NewClient(ctx, oauth2.StaticTokenSource(token)).Do(request)
	if err != nil {
		return person{}, err
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		return person{}, errors.New("asking for the user: " + reply.Status)
	}
	var user struct {
		ID         string `json:"id"`
		Username   string `json:"username"`
		GlobalName string `json:"global_name"`
	}
	if err := json.NewDecoder(reply.Body).Decode(&user); err != nil {
		return person{}, err
	}
	return person{subject: user.ID, name: cmp.Or(user.GlobalName, user.Username)}, nil
}
