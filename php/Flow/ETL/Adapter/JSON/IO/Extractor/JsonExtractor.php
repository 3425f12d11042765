<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Extractor;

use Flow\ETL\Adapter\JSON\IO\Records\Splitter;
use Generator;

/** Reads files that are each one JSON document. Only a few of its records are in memory at a time. */
final class JsonExtractor extends RecordExtractor
{
    protected function blocks(Generator $chunks, int $offset): Generator
    {
        return Splitter::document($chunks, $this->options());
    }

    protected function plainExtensions(): array
    {
        return ['json'];
    }
}
