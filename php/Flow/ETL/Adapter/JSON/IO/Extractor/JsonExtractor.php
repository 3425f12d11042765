<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Extractor;

use Flow\ETL\IO\Text\Input;

/** Reads files that are each one JSON document. Only a few of its records are in memory at a time. */
final class JsonExtractor extends RecordExtractor
{
    protected function isDocument(Input $input): bool
    {
        return true;
    }

    protected function plainExtensions(): array
    {
        return ['json'];
    }
}
