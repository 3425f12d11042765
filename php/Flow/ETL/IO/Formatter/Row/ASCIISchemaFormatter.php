<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Formatter\Row;

use Flow\ETL\IO\Formatter\Schema\SchemaFormatter;
use Flow\ETL\Values\Schema;

/** Prints a schema with a line for each column. */
final class ASCIISchemaFormatter implements SchemaFormatter
{
    public function format(Schema $schema): string
    {
        $text = "schema\n";

        foreach ($schema->all() as $definition) {
            $text .= "|-- {$definition->toString()}\n";
        }

        return $text;
    }
}
