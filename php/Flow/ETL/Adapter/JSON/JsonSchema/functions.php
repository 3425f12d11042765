<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON;

use Flow\ETL\Adapter\JSON\JsonSchema\Alternatives;
use Flow\ETL\Adapter\JSON\JsonSchema\Documents;
use Flow\ETL\Adapter\JSON\JsonSchema\Reader;
use Flow\ETL\Adapter\JSON\JsonSchema\Web;
use Flow\ETL\Adapter\JSON\JsonSchema\Writer;
use Flow\ETL\Values\Schema;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;

/**
 * The columns of the rows that a JSON Schema describes, which is given as JSON text, an array or a path.
 *
 * @param string|array<array-key, mixed>|Path $json_schema
 * @param ?object $client a PSR-18 client; without one, nothing is fetched over HTTP
 * @param ?object $request_factory a PSR-17 request factory for that client
 */
function schema_from_json_schema(
    string|array|Path $json_schema,
    ?object $client = null,
    ?object $request_factory = null,
    Filesystem $filesystem = new NativeLocalFilesystem(),
): Schema {
    $documents = new Documents($filesystem, new Web($client, $request_factory));

    return (new Reader(new Alternatives($documents)))->schema($documents->open($json_schema));
}

/**
 * A JSON Schema of one row as `to_json()` writes it, ready for `json_encode()`.
 *
 * @return array<string, mixed>
 */
function schema_to_json_schema(Schema $schema): array
{
    return Writer::document($schema);
}
