<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Records;

use Flow\ETL\Adapter\CSV\IO\Dialect;
use Flow\ETL\IO\Table\TableFile;
use Flow\ETL\IO\Text\Input;

/** @internal What the first bytes of a file tell: enough to read any range of its records. */
final readonly class CSVFile extends TableFile
{
    /**
     * @param list<string> $header unique column names, one per cell; none for a file without records
     * @param int $dataOffset where the first record after the header starts
     * @param int $size where the table ends; PHP_INT_MAX for a stream whose end has not been seen
     * @param null|string $headerLine without its line break, if it is to be skipped where it comes again
     * @param bool $blankIsNull whether a blank line is a row
     */
    public function __construct(
        string $path,
        public Dialect $dialect,
        array $header,
        public int $dataOffset,
        public int $size,
        public Input $input,
        public ?string $headerLine = null,
        public bool $blankIsNull = false,
        public QuotedEmpty $quotedEmpty = QuotedEmpty::TextUnlessAlone,
    ) {
        parent::__construct($path, $header);
    }

    /** @param list<string> $header */
    public function withHeader(array $header): self
    {
        return new self(
            $this->path,
            $this->dialect,
            $header,
            $this->dataOffset,
            $this->size,
            $this->input,
            $this->headerLine,
            $this->blankIsNull && count($header) === 1,
            $this->quotedEmpty,
        );
    }
}
