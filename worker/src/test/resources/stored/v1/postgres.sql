CREATE TABLE public._lakeferry_files (
    file_key uuid NOT NULL,
    table_name text NOT NULL,
    source_file text NOT NULL,
    etag text NOT NULL,
    size bigint NOT NULL,
    modified_at timestamp with time zone NOT NULL,
    checksum text NOT NULL,
    resume_offset bigint,
    resume_line bigint,
    resume_cursor text,
    row_count bigint NOT NULL,
    revision bigint NOT NULL,
    commit_id uuid NOT NULL,
    run_id text NOT NULL,
    recorded_at timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);
CREATE TABLE public._lakeferry_rejected (
    file_key uuid NOT NULL,
    table_name text NOT NULL,
    source_file text NOT NULL,
    etag text NOT NULL,
    settings text NOT NULL,
    message text NOT NULL,
    recorded_at timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);
CREATE TABLE public._lakeferry_state (
    table_name text NOT NULL,
    format_version integer NOT NULL,
    table_identity text,
    epoch bigint NOT NULL,
    inferred_columns text NOT NULL,
    served text NOT NULL
);
CREATE TABLE public.blobs (
    id bigint,
    _source_file text
);
CREATE TABLE public.events (
    id integer,
    seq integer
);
INSERT INTO public._lakeferry_files VALUES ('7645304d-8cb5-dfeb-4709-1cfc7a86d9f8', 'blobs', 'in/a.csv', '7@2027-01-05T19:55:20.728998579Z', 7, '2027-01-05 19:55:20.728998+00', 'crc32c+crc32:ce6ff87a123224d8', NULL, NULL, NULL, 2, 1, '42b21c13-1294-4c0c-9b31-a93aaca77a72', '5eb4833e-3a64-4b02-9805-202a67f937d2-1', '2027-01-05 19:55:21.602194+00');
INSERT INTO public._lakeferry_files VALUES ('dc0c1512-548c-ebeb-60c3-2ea45ce40924', 'events', 'origin.duckdb/main.events', '', 0, '1970-01-01 00:00:00+00', '', NULL, NULL, '{"column":"seq","value":"2","ties":{"count":1,"identity":["id","seq"],"isKey":false,"digests":"c68786ae349c265e"}}', 2, 1, 'e390b2a1-2ca7-41b7-a734-3baf50f88469', '5eb4833e-3a64-4b02-9805-202a67f937d2-1', '2027-01-05 19:55:21.887631+00');
INSERT INTO public._lakeferry_rejected VALUES ('8770e81e-4a47-3695-046e-b7f8a28fe25e', 'blobs', 'in/bad.csv', '7@1970-01-01T00:00:00Z', '087d575fe8f08398', 'in/bad.csv, line 2: the row has 2 fields, but the header has 1. Correct the row, with quotes around any value that contains '','', or set files.csv.skipRowsBeforeHeader if line 1 is not the header', '2027-01-05 19:55:21.583314+00');
INSERT INTO public._lakeferry_state VALUES ('blobs', 1, '16408', 1, '["id"]', '{"runs":{"sample/blobs":{"series":"5eb4833e-3a64-4b02-9805-202a67f937d2","ordinal":1,"spec":"5eb4833e-3a64-4b02-9805-202a67f937d2"}},"refreshes":[]}');
INSERT INTO public._lakeferry_state VALUES ('events', 1, '16413', 1, '["id","seq"]', '{"runs":{"sample/events":{"series":"5eb4833e-3a64-4b02-9805-202a67f937d2","ordinal":1,"spec":"5eb4833e-3a64-4b02-9805-202a67f937d2"}},"refreshes":[]}');
INSERT INTO public.blobs VALUES (1, 'in/a.csv');
INSERT INTO public.blobs VALUES (2, 'in/a.csv');
INSERT INTO public.events VALUES (1, 1);
INSERT INTO public.events VALUES (2, 2);
ALTER TABLE ONLY public._lakeferry_files
    ADD CONSTRAINT _lakeferry_files_pkey PRIMARY KEY (file_key);
ALTER TABLE ONLY public._lakeferry_rejected
    ADD CONSTRAINT _lakeferry_rejected_pkey PRIMARY KEY (file_key);
ALTER TABLE ONLY public._lakeferry_state
    ADD CONSTRAINT _lakeferry_state_pkey PRIMARY KEY (table_name);
