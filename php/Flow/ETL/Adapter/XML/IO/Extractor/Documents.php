<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\XML\IO\Extractor;

use Flow\ETL\Adapter\XML\IO\Records\Faults;
use Flow\ETL\Adapter\XML\IO\Records\Malformed;
use Flow\ETL\Adapter\XML\IO\Records\Record;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Values\Schema;
use Flow\Types\Type\Logical\XMLElementType;
use Flow\Types\Type\Logical\XMLType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Value\Markup;
use UnexpectedValueException;

/** @internal Makes a document of its own from each record, for the column `node`. */
final class Documents
{
    public const COLUMN = 'node';

    public static function checkSchema(Schema $body, string $uri): void
    {
        $type = $body->findDefinition(self::COLUMN)?->type();

        if (
            $body->count() !== 1
            || !($type instanceof XMLType || $type instanceof XMLElementType || $type instanceof StringType)
        ) {
            throw new InvalidArgumentException(
                "Cannot read \"{$uri}\": each row is one column of XML, \"node\". For other columns, call asColumns().",
            );
        }
    }

    /** @throws Malformed */
    public static function text(Record $record): string
    {
        [$namespaces, $declarations] = [[], ''];

        foreach ($record->ancestors as $ancestor) {
            $namespaces = $ancestor->tag === '' ? $namespaces : [...$namespaces, ...$ancestor->namespaces()];
        }

        foreach ($namespaces as $name => $uri) {
            $declarations .= " {$name}={$uri}";
        }

        try {
            $wrapped = $record->entities->inline("<w{$declarations}>{$record->text}</w>", $record->offset);

            return Markup::text(
                Markup::root(Markup::xml($wrapped))->firstElementChild ?? throw new UnexpectedValueException(),
            );
        } catch (UnexpectedValueException $refusal) {
            throw new Malformed(Faults::invalid($refusal->getMessage()));
        }
    }
}
