//! How to install each real client, and make it talk only to the stand-in for its model.

use serde_json::json;

/// Where the stand-in listens. Each sandbox has its own loopback, so the port is always free.
pub(super) const PORT: u16 = 18_080;

pub(super) struct Client {
    /// Its name for `controlfreak setup`.
    pub(super) name: &'static str,
    pub(super) package: &'static str,
    /// Its executable, in `node_modules`.
    pub(super) program: &'static str,
    /// Makes it answer the prompt that follows without asking for approval.
    pub(super) arguments: &'static [&'static str],
    pub(super) variables: fn() -> Vec<(&'static str, String)>,
    /// Where `settings` go in the home folder, before `setup` runs.
    pub(super) settings_file: &'static str,
    pub(super) settings: fn() -> String,
}

fn url(path: &str) -> String {
    format!("http://127.0.0.1:{PORT}{path}")
}

pub(super) const CLIENTS: [Client; 5] = [
    Client {
        name: "claude-code",
        package: "@anthropic-ai/claude-code@2",
        program: "@anthropic-ai/claude-code-linux-x64/claude",
        arguments: &["--print"],
        variables: || {
            vec![
                ("ANTHROPIC_BASE_URL", url("")),
                ("ANTHROPIC_API_KEY", "unused".into()),
                ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1".into()),
            ]
        },
        settings_file: ".claude/settings.json",
        settings: || json!({"permissions": {"allow": ["mcp__controlfreak"]}}).to_string(),
    },
    Client {
        name: "codex",
        package: "@openai/codex@0",
        program: ".bin/codex",
        arguments: &[
            "exec",
            "--skip-git-repo-check",
            "--config=mcp_servers.controlfreak.default_tools_approval_mode=\"approve\"",
            // Otherwise the first request may not wait for the server's tools.
            "--config=mcp_servers.controlfreak.required=true",
        ],
        variables: Vec::new,
        settings_file: ".codex/config.toml",
        settings: || {
            format!(
                "model = 'stand-in'\n\
                 model_provider = 'stand-in'\n\
                 check_for_update_on_startup = false\n\
                 analytics.enabled = false\n\
                 features = {{ apps = false, plugins = false }}\n\
                 model_providers.stand-in = {{ name = 'stand-in', base_url = '{}' }}\n",
                url("/v1")
            )
        },
    },
    Client {
        name: "opencode",
        package: "opencode-ai@1",
        program: "opencode-linux-x64/bin/opencode",
        arguments: &["run"],
        variables: || {
            vec![
                ("OPENCODE_DISABLE_MODELS_FETCH", "1".into()),
                ("OPENCODE_DISABLE_DEFAULT_PLUGINS", "1".into()),
                // It installs its plug-in library on the first start.
                ("npm_config_offline", "true".into()),
            ]
        },
        settings_file: ".config/opencode/opencode.json",
        settings: || {
            let provider = json!({
                "npm": "@ai-sdk/anthropic",
                "options": {"baseURL": url("/v1"), "apiKey": "unused"},
                "models": {"model": {"modalities": {"input": ["text", "image"], "output": ["text"]}}},
            });
            let settings = json!({
                "model": "stand-in/model",
                "provider": {"stand-in": provider},
                "enabled_providers": ["stand-in"],
                "autoupdate": false,
                "share": "disabled",
            });
            settings.to_string()
        },
    },
    Client {
        name: "gemini",
        package: "@google/gemini-cli@0",
        program: ".bin/gemini",
        arguments: &["--model=gemini-2.5-pro", "--allowed-tools=mcp_controlfreak_*", "--prompt"],
        variables: || {
            vec![
                ("GOOGLE_GEMINI_BASE_URL", url("")),
                ("GEMINI_API_KEY", "unused".into()),
                // It starts no server in a folder that it does not trust.
                ("GEMINI_CLI_TRUST_WORKSPACE", "true".into()),
            ]
        },
        settings_file: ".gemini/settings.json",
        settings: || {
            let settings = json!({
                "security": {"auth": {"selectedType": "gemini-api-key"}},
                "privacy": {"usageStatisticsEnabled": false},
                "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
            });
            settings.to_string()
        },
    },
    Client {
        name: "pi",
        package: "@earendil-works/pi-coding-agent@1",
        program: ".bin/pi",
        arguments: &["--offline", "--model", "stand-in/model", "--print"],
        variables: || vec![("PI_TELEMETRY", "0".into())],
        settings_file: ".pi/agent/models.json",
        settings: || {
            let provider = json!({
                "baseUrl": url(""),
                "api": "anthropic-messages",
                "apiKey": "unused",
                "models": [{"id": "model", "input": ["text", "image"]}],
            });
            json!({"providers": {"stand-in": provider}}).to_string()
        },
    },
];
