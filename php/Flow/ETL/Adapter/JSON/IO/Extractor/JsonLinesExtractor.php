<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Extractor;

use Flow\ETL\Adapter\JSON\IO\Records\Splitter;
use Flow\ETL\IO\Text\Input;
use Flow\ETL\Values\Schema;

/** Reads files with a JSON value on each line. */
final class JsonLinesExtractor extends RecordExtractor
{
    private const START_BYTES = 256;

    /** @internal */
    public function nativeRefusal(Schema $body): ?string
    {
        return $this->options()->pointer === null ? parent::nativeRefusal($body) : 'a pointer needs the PHP parser';
    }

    protected function isDocument(Input $input): bool
    {
        // With a pointer, an array on each line is what the user may have meant.
        return $this->options()->pointer === null && Splitter::isDocument($input->read(self::START_BYTES, 0));
    }

    protected function plainExtensions(): array
    {
        return ['jsonl', 'ndjson', 'json'];
    }
}
