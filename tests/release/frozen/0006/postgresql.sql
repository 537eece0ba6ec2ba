CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.arrivals (
    id character varying(32) NOT NULL,
    created_at timestamp with time zone NOT NULL,
    conversation_id character varying(32),
    channel text NOT NULL,
    key character varying(64) NOT NULL,
    kind text NOT NULL,
    address text,
    content text,
    language text
);
CREATE TABLE public.case_keys (
    case_row_id character varying(32) NOT NULL,
    system text NOT NULL,
    key text NOT NULL
);
CREATE TABLE public.cases (
    id character varying(32) NOT NULL,
    created_at timestamp with time zone NOT NULL,
    system text NOT NULL,
    case_id text NOT NULL,
    version text NOT NULL,
    decided json NOT NULL,
    language text
);
CREATE TABLE public.chats (
    id character varying(32) NOT NULL,
    created_at timestamp with time zone NOT NULL,
    conversation_id character varying(32) NOT NULL,
    channel text NOT NULL,
    address text NOT NULL,
    current boolean NOT NULL,
    owed integer NOT NULL,
    sent integer NOT NULL,
    parts_sent integer NOT NULL
);
CREATE TABLE public.conversations (
    id character varying(32) NOT NULL,
    created_at timestamp with time zone NOT NULL,
    token_hash character varying(64) NOT NULL,
    link_id character varying(32)
);
CREATE TABLE public.downloads (
    id character varying(32) NOT NULL,
    created_at timestamp with time zone NOT NULL,
    token_hash character varying(64) NOT NULL,
    turn_id character varying(32) NOT NULL
);
CREATE TABLE public.events (
    id integer NOT NULL,
    sender_id character varying(255) NOT NULL,
    type_name character varying(255) NOT NULL,
    "timestamp" double precision,
    intent_name character varying(255),
    action_name character varying(255),
    data text
);
CREATE SEQUENCE public.events_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.events_id_seq OWNED BY public.events.id;
CREATE TABLE public.explanations (
    id character varying(32) NOT NULL,
    created_at timestamp with time zone NOT NULL,
    turn_id character varying(32) NOT NULL,
    parent_id character varying(32),
    system text NOT NULL,
    requirements json NOT NULL,
    options json NOT NULL,
    result json NOT NULL,
    seed integer NOT NULL,
    engine_version text NOT NULL,
    model_version text NOT NULL,
    population_version text NOT NULL,
    description_version text NOT NULL,
    case_id text,
    context json
);
CREATE TABLE public.keys (
    id character varying(32) NOT NULL,
    created_at timestamp with time zone NOT NULL,
    token_hash character varying(64) NOT NULL,
    name text NOT NULL,
    scopes json NOT NULL,
    systems json NOT NULL,
    revoked_at timestamp with time zone
);
CREATE TABLE public.links (
    id character varying(32) NOT NULL,
    created_at timestamp with time zone NOT NULL,
    token_hash character varying(64) NOT NULL,
    system text NOT NULL,
    staff boolean NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    revoked_at timestamp with time zone,
    case_row_id character varying(32),
    language text
);
CREATE TABLE public.notices (
    id character varying(32) NOT NULL,
    created_at timestamp with time zone NOT NULL,
    turn_id character varying(32) NOT NULL,
    token_hash character varying(64) NOT NULL,
    content json NOT NULL
);
CREATE TABLE public.reviews (
    id character varying(32) NOT NULL,
    created_at timestamp with time zone NOT NULL,
    turn_id character varying(32) NOT NULL,
    reference character varying(16) NOT NULL,
    dispute text NOT NULL,
    corrections json NOT NULL,
    announced boolean NOT NULL,
    system text,
    case_id text,
    answer text,
    answered_by text,
    closed_at timestamp with time zone,
    kind text DEFAULT 'review'::text NOT NULL,
    urgent text,
    withdrawn boolean DEFAULT false NOT NULL,
    language text DEFAULT 'en'::text NOT NULL
);
CREATE TABLE public.turns (
    id character varying(32) NOT NULL,
    created_at timestamp with time zone NOT NULL,
    conversation_id character varying(32) NOT NULL,
    number integer NOT NULL,
    reading json NOT NULL,
    messages json NOT NULL,
    state json NOT NULL,
    answered boolean NOT NULL,
    probed boolean NOT NULL,
    key text,
    text text,
    intent text,
    explanation_id character varying(32),
    system text,
    case_id text,
    not_understood text,
    dealt_with boolean DEFAULT false NOT NULL
);
ALTER TABLE ONLY public.events ALTER COLUMN id SET DEFAULT nextval('public.events_id_seq'::regclass);
ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.arrivals
    ADD CONSTRAINT pk_arrivals PRIMARY KEY (id);
ALTER TABLE ONLY public.case_keys
    ADD CONSTRAINT pk_case_keys PRIMARY KEY (case_row_id);
ALTER TABLE ONLY public.cases
    ADD CONSTRAINT pk_cases PRIMARY KEY (id);
ALTER TABLE ONLY public.chats
    ADD CONSTRAINT pk_chats PRIMARY KEY (id);
ALTER TABLE ONLY public.conversations
    ADD CONSTRAINT pk_conversations PRIMARY KEY (id);
ALTER TABLE ONLY public.downloads
    ADD CONSTRAINT pk_downloads PRIMARY KEY (id);
ALTER TABLE ONLY public.events
    ADD CONSTRAINT pk_events PRIMARY KEY (id);
ALTER TABLE ONLY public.explanations
    ADD CONSTRAINT pk_explanations PRIMARY KEY (id);
ALTER TABLE ONLY public.keys
    ADD CONSTRAINT pk_keys PRIMARY KEY (id);
ALTER TABLE ONLY public.links
    ADD CONSTRAINT pk_links PRIMARY KEY (id);
ALTER TABLE ONLY public.notices
    ADD CONSTRAINT pk_notices PRIMARY KEY (id);
ALTER TABLE ONLY public.reviews
    ADD CONSTRAINT pk_reviews PRIMARY KEY (id);
ALTER TABLE ONLY public.turns
    ADD CONSTRAINT pk_turns PRIMARY KEY (id);
ALTER TABLE ONLY public.arrivals
    ADD CONSTRAINT uq_arrivals_key UNIQUE (key);
ALTER TABLE ONLY public.case_keys
    ADD CONSTRAINT uq_case_keys_system_key UNIQUE (system, key);
ALTER TABLE ONLY public.cases
    ADD CONSTRAINT uq_cases_system_case_id UNIQUE (system, case_id);
ALTER TABLE ONLY public.chats
    ADD CONSTRAINT uq_chats_conversation_id UNIQUE (conversation_id);
ALTER TABLE ONLY public.downloads
    ADD CONSTRAINT uq_downloads_token_hash UNIQUE (token_hash);
ALTER TABLE ONLY public.keys
    ADD CONSTRAINT uq_keys_name UNIQUE (name);
ALTER TABLE ONLY public.keys
    ADD CONSTRAINT uq_keys_token_hash UNIQUE (token_hash);
ALTER TABLE ONLY public.links
    ADD CONSTRAINT uq_links_token_hash UNIQUE (token_hash);
ALTER TABLE ONLY public.notices
    ADD CONSTRAINT uq_notices_token_hash UNIQUE (token_hash);
ALTER TABLE ONLY public.reviews
    ADD CONSTRAINT uq_reviews_reference UNIQUE (reference);
ALTER TABLE ONLY public.turns
    ADD CONSTRAINT uq_turns_conversation_id_key UNIQUE (conversation_id, key);
ALTER TABLE ONLY public.turns
    ADD CONSTRAINT uq_turns_conversation_id_number UNIQUE (conversation_id, number);
CREATE INDEX ix_arrivals_channel ON public.arrivals USING btree (channel, address);
CREATE INDEX ix_arrivals_conversation_id ON public.arrivals USING btree (conversation_id);
CREATE INDEX ix_arrivals_created_at ON public.arrivals USING btree (created_at);
CREATE INDEX ix_chats_address ON public.chats USING btree (address);
CREATE INDEX ix_chats_behind ON public.chats USING btree (channel) WHERE (owed > sent);
CREATE INDEX ix_conversations_link_id ON public.conversations USING btree (link_id);
CREATE INDEX ix_downloads_turn_id ON public.downloads USING btree (turn_id);
CREATE INDEX ix_events_sender_id ON public.events USING btree (sender_id);
CREATE INDEX ix_explanations_parent_id ON public.explanations USING btree (parent_id);
CREATE INDEX ix_explanations_turn_id ON public.explanations USING btree (turn_id);
CREATE INDEX ix_links_case_row_id ON public.links USING btree (case_row_id);
CREATE INDEX ix_notices_turn_id ON public.notices USING btree (turn_id);
CREATE INDEX ix_reviews_turn_id ON public.reviews USING btree (turn_id);
CREATE INDEX ix_turns_case_id ON public.turns USING btree (case_id);
CREATE INDEX ix_turns_not_understood ON public.turns USING btree (not_understood);
ALTER TABLE ONLY public.arrivals
    ADD CONSTRAINT fk_arrivals_conversation_id FOREIGN KEY (conversation_id) REFERENCES public.conversations(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.case_keys
    ADD CONSTRAINT fk_case_keys_case_row_id FOREIGN KEY (case_row_id) REFERENCES public.cases(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.chats
    ADD CONSTRAINT fk_chats_conversation_id FOREIGN KEY (conversation_id) REFERENCES public.conversations(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.conversations
    ADD CONSTRAINT fk_conversations_link_id FOREIGN KEY (link_id) REFERENCES public.links(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.downloads
    ADD CONSTRAINT fk_downloads_turn_id FOREIGN KEY (turn_id) REFERENCES public.turns(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.explanations
    ADD CONSTRAINT fk_explanations_parent_id FOREIGN KEY (parent_id) REFERENCES public.explanations(id) ON DELETE SET NULL;
ALTER TABLE ONLY public.explanations
    ADD CONSTRAINT fk_explanations_turn_id FOREIGN KEY (turn_id) REFERENCES public.turns(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.links
    ADD CONSTRAINT fk_links_case_row_id FOREIGN KEY (case_row_id) REFERENCES public.cases(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.notices
    ADD CONSTRAINT fk_notices_turn_id FOREIGN KEY (turn_id) REFERENCES public.turns(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.reviews
    ADD CONSTRAINT fk_reviews_turn_id FOREIGN KEY (turn_id) REFERENCES public.turns(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.turns
    ADD CONSTRAINT fk_turns_conversation_id FOREIGN KEY (conversation_id) REFERENCES public.conversations(id) ON DELETE CASCADE;
