<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Loader;

use DateTimeInterface;
use Flow\ETL\Adapter\CSV\IO\Dialect;

/** @internal The writer's settings. */
final readonly class WriteOptions
{
    public function __construct(
        public bool $header = true,
        public string $separator = ',',
        public string $enclosure = '"',
        public ?string $escape = null,
        public string $newLine = PHP_EOL,
        public string $dateTimeFormat = DateTimeInterface::ATOM,
        public string $dateFormat = 'Y-m-d',
        public bool $forSpreadsheets = false,
        public bool $verbatim = false,
        public bool $decimalComma = false,
        public ?string $encoding = null,
    ) {}

    /** A copy with the settings that are passed by name. */
    public function with(bool|string|null ...$changes): self
    {
        return new self(...[...get_object_vars($this), ...$changes]);
    }

    /** A spreadsheet splits lines at its own separator, and a reader cannot tell that of one column. */
    public function quotesAnySeparator(int $columns): bool
    {
        return $this->forSpreadsheets || $columns === 1;
    }

    public function dialect(): Dialect
    {
        return Dialect::of($this->separator, $this->enclosure, $this->escape);
    }
}
