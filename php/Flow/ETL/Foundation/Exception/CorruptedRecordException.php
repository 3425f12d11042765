<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Exception;

use Flow\Filesystem\Path\Address;

/** A record of a source that cannot become a row. */
final class CorruptedRecordException extends RuntimeException
{
    /**
     * @param int $offset where the record starts, in bytes
     * @param int $recordLine the line on which it starts, from 1
     * @param null|list<string> $fields
     */
    public function __construct(
        public readonly string $uri,
        public readonly int $offset,
        public readonly int $recordLine,
        public readonly string $reason,
        public readonly string $record,
        public readonly ?array $fields,
        string $waysOut,
    ) {
        $shown = Address::shown($uri);

        parent::__construct("Cannot read \"{$shown}\", line {$recordLine}: {$reason}. {$waysOut}");
    }
}
