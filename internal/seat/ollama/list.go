package ollama

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
)

// List returns the models that the server at baseURL holds.
func List(ctx context.Context, baseURL string) (ids []string, err error) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, baseURL+"/api/tags", nil)
	if err != nil {
		return nil, fmt.Errorf("list models: %w", err)
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, fmt.Errorf("list models: %w", err)
	}
	defer resp.Body.Close()
	var answer struct{ Models []struct{ Name string } }
	if resp.StatusCode != http.StatusOK || json.NewDecoder(resp.Body).Decode(&answer) != nil {
		return nil, fmt.Errorf("list models: %s answered %s, and not as Ollama does", baseURL, resp.Status)
	}
	for _, m := range answer.Models {
		ids = append(ids, m.Name)
	}
	return ids, nil
}
