<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Loader;

use Flow\ETL\Foundation\Progress;
use Flow\ETL\Foundation\Warnings;
use Flow\ETL\IO\Formatter;
use Flow\ETL\IO\Formatter\AsciiTableFormatter;
use Flow\ETL\IO\Formatter\Row\ASCIISchemaFormatter;
use Flow\ETL\IO\Formatter\Schema\SchemaFormatter;
use Flow\ETL\IO\Loader;
use Flow\ETL\IO\Loader\StreamLoader\Output;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;

/** Prints each batch to a PHP stream, which is open from the first batch to the end of the run. */
final class StreamLoader implements Loader, Closure, Discardable
{
    /** @var ?resource */
    private mixed $stream = null;

    public function __construct(
        private readonly string $uri,
        private readonly string $mode = 'w',
        private readonly int|bool $truncate = 20,
        private readonly Output $output = Output::rows,
        private readonly Formatter $formatter = new AsciiTableFormatter(),
        private readonly SchemaFormatter $schemaFormatter = new ASCIISchemaFormatter(),
    ) {}

    public function load(Rows $rows, Backend $backend): void
    {
        $text = $this->render($rows);
        $stream = $this->stream ?? Warnings::toException("Cannot open \"{$this->uri}\"", fn(): mixed => fopen(
            $this->uri,
            $this->mode,
        ));
        $this->stream = $stream;

        Warnings::toException(
            "Cannot write to \"{$this->uri}\"",
            static fn(): bool => fwrite($stream, $text) === strlen($text),
        );
    }

    public function closure(Progress $progress): void
    {
        $this->discard();
    }

    public function discard(): void
    {
        // Dropping the only reference closes the stream.
        $this->stream = null;
    }

    private function render(Rows $rows): string
    {
        $schema = $rows->schema();

        return match ($this->output) {
            Output::rows => $this->formatter->format($rows, $this->truncate),
            Output::schema => $this->schemaFormatter->format($schema),
            Output::rows_and_schema => $this->formatter->format($rows, $this->truncate)
                . "\n"
                . $this->schemaFormatter->format($schema),
            Output::rows_count => "Rows: {$rows->count()}\n",
            Output::column_count => "Columns: {$schema->count()}\n",
            Output::rows_and_column_count => "Rows: {$rows->count()}, Columns: {$schema->count()}\n",
        };
    }
}
