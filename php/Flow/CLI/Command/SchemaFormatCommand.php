<?php

declare(strict_types=1);

namespace Flow\CLI\Command;

use Flow\CLI\Console\ExitCode;
use Flow\CLI\Console\Options;
use Flow\CLI\Console\Terminal;
use Flow\CLI\Views\SchemaView;

use function Flow\ETL\DSL\schema_from_json;

/** @internal */
final class SchemaFormatCommand extends Command
{
    public function __construct()
    {
        parent::__construct(
            ['schema:format', 'format'],
            'Prints a schema that is stored as JSON in another form',
            ['input-schema-file' => 'As `flow schema` prints it, or - for standard input'],
            SchemaView::options(),
        );
    }

    protected function perform(Options $options, Terminal $terminal): ExitCode
    {
        $schema = schema_from_json($this->input($options, 'input-schema-file')->content());
        SchemaView::show($schema, $options, $terminal, isPretty: true);

        return ExitCode::Success;
    }
}
