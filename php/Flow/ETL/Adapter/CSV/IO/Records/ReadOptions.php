<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Records;

use Flow\ETL\Adapter\CSV\IO\Spelling\Formats;

/** @internal The reader's settings. */
final readonly class ReadOptions
{
    /**
     * @param null|string $separator null to detect it in each file, as for the enclosure
     * @param null|int $skipRows lines above the header; null to detect them
     * @param list<string> $nullValues
     * @param int $maxRecordBytes with the line break
     */
    public function __construct(
        public bool $header = true,
        public bool $emptyToNull = true,
        public ?string $separator = null,
        public ?string $enclosure = null,
        public ?string $escape = null,
        public bool $removeBOM = true,
        public bool $missingColumnsAsNull = false,
        public ?int $skipRows = null,
        public int $readBytes = 10 * 1024 * 1024,
        public array $nullValues = [],
        public Formats $formats = new Formats(),
        public int $maxRecordBytes = 64 * 1024 * 1024,
        public int $maxColumns = RecordParser::MAX_COLUMNS,
        public ?int $skipRowsAfterHeader = null,
        public ?int $skipFooter = null,
        public bool $verbatim = false,
    ) {}

    /** A copy with the settings that are passed by name. */
    public function with(mixed ...$changes): self
    {
        return new self(...[...get_object_vars($this), ...$changes]);
    }
}
