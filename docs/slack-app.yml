# The Slack app's manifest. Put your own public address in both places.
display_information:
  name: Askwhy
  description: Explains a model's decisions in plain words
features:
  app_home:
    home_tab_enabled: false
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  bot_user:
    display_name: Askwhy
    always_online: true
oauth_config:
  scopes:
    bot:
      - app_mentions:read
      - chat:write
      - files:read
      - files:write
      - im:history
      - im:read
settings:
  event_subscriptions:
    request_url: https://askwhy.example.org/channels/slack
    bot_events:
      - app_mention
      - message.im
  interactivity:
    is_enabled: true
    request_url: https://askwhy.example.org/channels/slack
  org_deploy_enabled: false
  socket_mode_enabled: false
  token_rotation_enabled: false
