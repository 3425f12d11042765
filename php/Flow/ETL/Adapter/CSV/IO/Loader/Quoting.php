<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Loader;

use Flow\ETL\Adapter\CSV\IO\Cells\Formula;
use Flow\ETL\Adapter\CSV\IO\Dialect;
use Flow\ETL\Values\Schema;

/**
 * Spells text cells and the header line. It quotes the cells that fputcsv() would, and empty text.
 *
 * @internal
 */
final readonly class Quoting
{
    /** Without quotes, such a name could be taken for a value, or for two names. Years are usual names. */
    private const MISLEADING = '/^(?!(?:19|20)\d\d$)(?:[-+\d]|(?:true|false)$|.*[@,;|])/Di';

    /** The header line without its line break, if there is one. */
    public ?string $names;

    public Dialect $dialect;

    /** @var non-empty-string */
    private string $needsQuotes;

    public function __construct(
        Schema $schema,
        private WriteOptions $options,
    ) {
        $this->dialect = $options->dialect();
        $special = $this->dialect->separator . $this->dialect->enclosure . ($this->dialect->escape ?? '');
        $special .= $options->quotesAnySeparator($schema->count()) ? ',;|' : '';
        $this->needsQuotes = '/[' . preg_quote($special, '/') . '\n\r\t ]/';
        $this->names = $options->header ? $this->names($schema) : null;
    }

    public function header(): string
    {
        $mark = $this->options->forSpreadsheets ? "\u{FEFF}" : '';

        return $mark . ($this->names === null ? '' : $this->names . $this->options->newLine);
    }

    /**
     * @param list<null|string> $cells
     * @return list<null|string>
     */
    public function disarmed(array $cells): array
    {
        return $this->options->verbatim ? $cells : Formula::disarmAll($cells);
    }

    /**
     * @param list<null|string> $cells
     * @return array<int, null|string>
     */
    public function quote(array $cells): array
    {
        $enclosure = $this->dialect->enclosure;
        $escape = $this->dialect->escape;
        $needsQuotes = $this->needsQuotes;

        if (preg_match($needsQuotes, implode('', $cells)) === 0 && !in_array('', $cells, true)) {
            return $cells;
        }

        $doubling = [$enclosure => $enclosure . $enclosure];

        if ($escape !== null) {
            $doubling[$escape . $enclosure] = $escape . $enclosure;
        }

        foreach ($cells as $row => $cell) {
            if ($cell === '' || $cell !== null && \preg_match($needsQuotes, $cell) === 1) {
                $cells[$row] = $enclosure . \strtr($cell, $doubling) . $enclosure;
            }
        }

        return $cells;
    }

    private function names(Schema $schema): string
    {
        $enclosure = $this->dialect->enclosure;
        $names = array_map(static fn(?string $name): string => $name !== null
            && !str_starts_with($name, $enclosure)
            && preg_match(self::MISLEADING, $name) === 1
                ? $enclosure . $name . $enclosure
                : (string) $name, $this->quote($this->disarmed($schema->names())));

        return implode($this->dialect->separator, $names);
    }
}
