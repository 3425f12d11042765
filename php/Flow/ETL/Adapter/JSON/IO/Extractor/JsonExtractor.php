<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Extractor;

use Flow\ETL\IO\Text\Input;
use Flow\ETL\Values\Schema;

/** Reads files that are each one JSON document. Only a few of its records are in memory at a time. */
final class JsonExtractor extends RecordExtractor
{
    /** @internal */
    public function nativeRefusal(Schema $body): ?string
    {
        return match (true) {
            $this->hasRejects() => 'the rejects of a JSON document need the PHP parser',
            !$this->options()->hasOneArray() => 'a pointer with a dash or a column of its name needs the PHP parser',
            default => parent::nativeRefusal($body),
        };
    }

    protected function isDocument(Input $input): bool
    {
        return true;
    }

    protected function plainExtensions(): array
    {
        return ['json'];
    }
}
