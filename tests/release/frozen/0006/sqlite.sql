CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
CREATE TABLE keys (
	id VARCHAR(32) NOT NULL, 
	created_at DATETIME NOT NULL, 
	token_hash VARCHAR(64) NOT NULL, 
	name TEXT NOT NULL, 
	scopes JSON NOT NULL, 
	systems JSON NOT NULL, 
	revoked_at DATETIME, 
	CONSTRAINT pk_keys PRIMARY KEY (id), 
	CONSTRAINT uq_keys_token_hash UNIQUE (token_hash), 
	CONSTRAINT uq_keys_name UNIQUE (name)
);
CREATE TABLE cases (
	id VARCHAR(32) NOT NULL, 
	created_at DATETIME NOT NULL, 
	system TEXT NOT NULL, 
	case_id TEXT NOT NULL, 
	version TEXT NOT NULL, 
	decided JSON NOT NULL, language TEXT, 
	CONSTRAINT pk_cases PRIMARY KEY (id), 
	CONSTRAINT uq_cases_system_case_id UNIQUE (system, case_id)
);
CREATE TABLE links (
	id VARCHAR(32) NOT NULL, 
	created_at DATETIME NOT NULL, 
	token_hash VARCHAR(64) NOT NULL, 
	system TEXT NOT NULL, 
	staff BOOLEAN NOT NULL, 
	expires_at DATETIME NOT NULL, 
	revoked_at DATETIME, 
	case_row_id VARCHAR(32), language TEXT, 
	CONSTRAINT pk_links PRIMARY KEY (id), 
	CONSTRAINT uq_links_token_hash UNIQUE (token_hash), 
	CONSTRAINT fk_links_case_row_id FOREIGN KEY(case_row_id) REFERENCES cases (id) ON DELETE CASCADE
);
CREATE TABLE conversations (
	id VARCHAR(32) NOT NULL, 
	created_at DATETIME NOT NULL, 
	token_hash VARCHAR(64) NOT NULL, 
	link_id VARCHAR(32), 
	CONSTRAINT pk_conversations PRIMARY KEY (id), 
	CONSTRAINT fk_conversations_link_id FOREIGN KEY(link_id) REFERENCES links (id) ON DELETE CASCADE
);
CREATE TABLE turns (
	id VARCHAR(32) NOT NULL, 
	created_at DATETIME NOT NULL, 
	conversation_id VARCHAR(32) NOT NULL, 
	number INTEGER NOT NULL, 
	reading JSON NOT NULL, 
	messages JSON NOT NULL, 
	state JSON NOT NULL, 
	answered BOOLEAN NOT NULL, 
	probed BOOLEAN NOT NULL, 
	"key" TEXT, 
	text TEXT, 
	intent TEXT, 
	explanation_id VARCHAR(32), 
	system TEXT, 
	case_id TEXT, not_understood TEXT, dealt_with BOOLEAN DEFAULT 0 NOT NULL, 
	CONSTRAINT pk_turns PRIMARY KEY (id), 
	CONSTRAINT uq_turns_conversation_id_number UNIQUE (conversation_id, number), 
	CONSTRAINT uq_turns_conversation_id_key UNIQUE (conversation_id, "key"), 
	CONSTRAINT fk_turns_conversation_id FOREIGN KEY(conversation_id) REFERENCES conversations (id) ON DELETE CASCADE
);
CREATE TABLE explanations (
	id VARCHAR(32) NOT NULL, 
	created_at DATETIME NOT NULL, 
	turn_id VARCHAR(32) NOT NULL, 
	parent_id VARCHAR(32), 
	system TEXT NOT NULL, 
	requirements JSON NOT NULL, 
	options JSON NOT NULL, 
	result JSON NOT NULL, 
	seed INTEGER NOT NULL, 
	engine_version TEXT NOT NULL, 
	model_version TEXT NOT NULL, 
	population_version TEXT NOT NULL, 
	description_version TEXT NOT NULL, 
	case_id TEXT, 
	context JSON, 
	CONSTRAINT pk_explanations PRIMARY KEY (id), 
	CONSTRAINT fk_explanations_turn_id FOREIGN KEY(turn_id) REFERENCES turns (id) ON DELETE CASCADE, 
	CONSTRAINT fk_explanations_parent_id FOREIGN KEY(parent_id) REFERENCES explanations (id) ON DELETE SET NULL
);
CREATE TABLE reviews (
	id VARCHAR(32) NOT NULL, 
	created_at DATETIME NOT NULL, 
	turn_id VARCHAR(32) NOT NULL, 
	reference VARCHAR(16) NOT NULL, 
	dispute TEXT NOT NULL, 
	corrections JSON NOT NULL, 
	announced BOOLEAN NOT NULL, 
	system TEXT, 
	case_id TEXT, 
	answer TEXT, 
	answered_by TEXT, 
	closed_at DATETIME, kind TEXT DEFAULT 'review' NOT NULL, urgent TEXT, withdrawn BOOLEAN DEFAULT 0 NOT NULL, language TEXT DEFAULT 'en' NOT NULL, 
	CONSTRAINT pk_reviews PRIMARY KEY (id), 
	CONSTRAINT uq_reviews_reference UNIQUE (reference), 
	CONSTRAINT fk_reviews_turn_id FOREIGN KEY(turn_id) REFERENCES turns (id) ON DELETE CASCADE
);
CREATE TABLE notices (
	id VARCHAR(32) NOT NULL, 
	created_at DATETIME NOT NULL, 
	turn_id VARCHAR(32) NOT NULL, 
	token_hash VARCHAR(64) NOT NULL, 
	content JSON NOT NULL, 
	CONSTRAINT pk_notices PRIMARY KEY (id), 
	CONSTRAINT uq_notices_token_hash UNIQUE (token_hash), 
	CONSTRAINT fk_notices_turn_id FOREIGN KEY(turn_id) REFERENCES turns (id) ON DELETE CASCADE
);
CREATE TABLE events (
	id INTEGER NOT NULL, 
	sender_id VARCHAR(255) NOT NULL, 
	type_name VARCHAR(255) NOT NULL, 
	timestamp DOUBLE, 
	intent_name VARCHAR(255), 
	action_name VARCHAR(255), 
	data TEXT, 
	CONSTRAINT pk_events PRIMARY KEY (id)
);
CREATE INDEX ix_links_case_row_id ON links (case_row_id);
CREATE INDEX ix_conversations_link_id ON conversations (link_id);
CREATE INDEX ix_turns_case_id ON turns (case_id);
CREATE INDEX ix_explanations_turn_id ON explanations (turn_id);
CREATE INDEX ix_explanations_parent_id ON explanations (parent_id);
CREATE INDEX ix_reviews_turn_id ON reviews (turn_id);
CREATE INDEX ix_notices_turn_id ON notices (turn_id);
CREATE INDEX ix_events_sender_id ON events (sender_id);
CREATE TABLE chats (
	id VARCHAR(32) NOT NULL, 
	created_at DATETIME NOT NULL, 
	conversation_id VARCHAR(32) NOT NULL, 
	channel TEXT NOT NULL, 
	address TEXT NOT NULL, 
	current BOOLEAN NOT NULL, 
	owed INTEGER NOT NULL, 
	sent INTEGER NOT NULL, 
	parts_sent INTEGER NOT NULL, 
	CONSTRAINT pk_chats PRIMARY KEY (id), 
	CONSTRAINT uq_chats_conversation_id UNIQUE (conversation_id), 
	CONSTRAINT fk_chats_conversation_id FOREIGN KEY(conversation_id) REFERENCES conversations (id) ON DELETE CASCADE
);
CREATE INDEX ix_chats_behind ON chats (channel) WHERE owed > sent;
CREATE INDEX ix_chats_address ON chats (address);
CREATE TABLE arrivals (
	id VARCHAR(32) NOT NULL, 
	created_at DATETIME NOT NULL, 
	conversation_id VARCHAR(32), 
	channel TEXT NOT NULL, 
	"key" VARCHAR(64) NOT NULL, 
	kind TEXT NOT NULL, 
	address TEXT, 
	content TEXT, language TEXT, 
	CONSTRAINT pk_arrivals PRIMARY KEY (id), 
	CONSTRAINT uq_arrivals_key UNIQUE ("key"), 
	CONSTRAINT fk_arrivals_conversation_id FOREIGN KEY(conversation_id) REFERENCES conversations (id) ON DELETE CASCADE
);
CREATE INDEX ix_arrivals_channel ON arrivals (channel, address);
CREATE INDEX ix_arrivals_created_at ON arrivals (created_at);
CREATE INDEX ix_arrivals_conversation_id ON arrivals (conversation_id);
CREATE TABLE downloads (
	id VARCHAR(32) NOT NULL, 
	created_at DATETIME NOT NULL, 
	token_hash VARCHAR(64) NOT NULL, 
	turn_id VARCHAR(32) NOT NULL, 
	CONSTRAINT pk_downloads PRIMARY KEY (id), 
	CONSTRAINT uq_downloads_token_hash UNIQUE (token_hash), 
	CONSTRAINT fk_downloads_turn_id FOREIGN KEY(turn_id) REFERENCES turns (id) ON DELETE CASCADE
);
CREATE INDEX ix_downloads_turn_id ON downloads (turn_id);
CREATE TABLE case_keys (
	case_row_id VARCHAR(32) NOT NULL, 
	system TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	CONSTRAINT pk_case_keys PRIMARY KEY (case_row_id), 
	CONSTRAINT uq_case_keys_system_key UNIQUE (system, "key"), 
	CONSTRAINT fk_case_keys_case_row_id FOREIGN KEY(case_row_id) REFERENCES cases (id) ON DELETE CASCADE
);
CREATE INDEX ix_turns_not_understood ON turns (not_understood);
