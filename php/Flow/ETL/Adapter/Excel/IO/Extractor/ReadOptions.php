<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Excel\IO\Extractor;

/** @internal The reader's settings. */
final readonly class ReadOptions
{
    /**
     * @param ?int $skipRows null to find the header, as for the rows under it and under the table
     * @param list<string> $nullValues
     */
    public function __construct(
        public ?string $sheet = null,
        public ?ExcelReader $reader = null,
        public bool $header = true,
        public bool $emptyToNull = true,
        public bool $missingColumnsAsNull = true,
        public bool $unsavedFormulasAsNull = false,
        public ?int $skipRows = null,
        public ?int $skipRowsAfterHeader = null,
        public ?int $skipFooter = null,
        public array $nullValues = [],
        public ?int $maxUnpackedBytes = null,
    ) {}

    /** A copy with the settings that are passed by name. */
    public function with(mixed ...$changes): self
    {
        return new self(...[...get_object_vars($this), ...$changes]);
    }
}
