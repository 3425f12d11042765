<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Formatter\Schema;

use Flow\ETL\Values\Schema;

/** Renders a schema as text. */
interface SchemaFormatter
{
    public function format(Schema $schema): string;
}
