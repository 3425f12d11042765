<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\XML\IO\Loader;

use Flow\ETL\Adapter\XML\IO\Names;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\IO\Format\CellFormat;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Text\CellText;
use Flow\Native\Shape;
use Flow\Types\Type;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Logical\XMLElementType;
use Flow\Types\Type\Logical\XMLType;
use Flow\Types\Types;
use UnexpectedValueException;

/**
 * How the values of one type become elements of one name. Making it checks all the names inside.
 *
 * @internal
 */
final readonly class Template
{
    private const NAME = '[\p{L}_][\p{L}\p{Nd}\p{Mn}\p{Mc}_.-]*+';

    /** Also fails for what is not UTF-8. */
    private const WRITABLE = '/^[^\0-\x08\x0B\x0C\x0E-\x1F\x{FFFE}\x{FFFF}]*+$/Du';

    public Type $type;

    /** @var list<self> a structure's fields, a list's item, or a map's entry */
    private array $inner;

    /**
     * @param 'element'|'attribute'|'text' $role
     * @param list<string> $prefixes those that the elements above declare
     * @param ?array<array-key, Type> $fields for what is a structure without having that type
     */
    public function __construct(
        private string $name,
        Type $type,
        private WriteOptions $options,
        array $prefixes,
        private string $role = 'element',
        ?array $fields = null,
    ) {
        $type = Types::bare($type);
        $this->type = $type;
        $fields ??= $type instanceof StructureType ? $type->elements() : [];
        $names = array_map(strval(...), array_keys($fields));
        $prefixes = [...$prefixes, ...self::declared(array_filter(array_map($this->attribute(...), $names)))];

        if ($role !== 'text') {
            self::checkName($name, $prefixes);
        }

        if ($role !== 'element' && ColumnKind::of($type)->isNested()) {
            throw new InvalidArgumentException(
                "Cannot write {$type->toString()} as the XML {$role} \"{$name}\". Rename it, or cast it to a string.",
            );
        }

        $this->inner = match (true) {
            $type instanceof ListType => [new self($options->item, $type->element(), $options, $prefixes)],
            $type instanceof MapType => [new self($options->entry, new StructureType([]), $options, $prefixes, fields: [
                $options->key => $type->key(),
                $options->value => $type->value(),
            ])],
            default => array_map(
                fn(string $field): self => new self(
                    $this->attribute($field) ?? $field,
                    $fields[$field],
                    $options,
                    $prefixes,
                    match (true) {
                        $field === Names::TEXT => 'text',
                        $this->attribute($field) === null => 'element',
                        default => 'attribute',
                    },
                ),
                $names,
            ),
        };
    }

    /**
     * @param array<array-key, string> $attributes their names
     * @return list<string> the prefixes that they declare
     */
    public static function declared(array $attributes): array
    {
        return array_values(array_map(
            static fn(string $name): string => substr($name, strlen('xmlns:')),
            array_filter($attributes, static fn(string $name): bool => str_starts_with($name, 'xmlns:')),
        ));
    }

    /** @param list<string> $prefixes */
    public static function checkName(string $name, array $prefixes): void
    {
        $parts = [];

        if (preg_match('/^(?!.*[ªµº])(?:(' . self::NAME . '):)?' . self::NAME . '$/Du', $name, $parts) !== 1) {
            throw new InvalidArgumentException(sprintf(
                'Cannot write "%s" as a name in XML: a name starts with a letter, and has only letters, digits, "_", "-" and ".". Rename it.',
                mb_scrub($name, 'UTF-8'),
            ));
        }

        if (isset($parts[1]) && !in_array($parts[1], ['xml', 'xmlns', ...$prefixes], true)) {
            throw new InvalidArgumentException(
                "Cannot write \"{$name}\" as a name in XML: nothing declares its prefix. "
                . "Add withRootAttributes(['xmlns:{$parts[1]}' => 'its URI']), or rename it.",
            );
        }
    }

    public static function isWritable(string $text): bool
    {
        return \preg_match(self::WRITABLE, $text) === 1;
    }

    /** @throws UnexpectedValueException with the name of a field whose text XML cannot hold */
    public function node(mixed $physical): XMLNode
    {
        if (!\is_array($physical)) {
            return new XMLNode($this->name, $this->text($physical), isMarkup: $this->isXml());
        }

        if ($this->type instanceof ListType || $this->type instanceof MapType) {
            $items = $this->type instanceof MapType ? array_map(null, array_keys($physical), $physical) : $physical;

            return new XMLNode($this->name, children: array_values(array_map($this->inner[0]->node(...), $items)));
        }

        [$text, $attributes, $children] = [null, [], []];

        foreach ($this->inner as $place => $field) {
            if ($field->role === 'element') {
                $children[] = $field->node($physical[$place]);
            } elseif ($field->role === 'text') {
                $text = $field->text($physical[$place]);
            } elseif ($physical[$place] !== null) {
                $attributes[$field->name] = (string) $field->text($physical[$place]);
            }
        }

        return new XMLNode($this->name, $text, $attributes, $children);
    }

    /** @return ?!Shape::XmlTemplate null if only PHP can write it */
    public function description(): ?array
    {
        $inner = array_map(static fn(self $each): ?array => $each->description(), $this->inner);

        return (
            $this->isXml() || in_array(null, $inner, true)
                ? null
                : [
                    'name' => $this->name,
                    'role' => $this->role,
                    ...CellFormat::of($this->type, $this->options->dateFormat, $this->options->dateTimeFormat),
                    'inner' => array_values(array_filter($inner)),
                ]
        );
    }

    private function isXml(): bool
    {
        return $this->type instanceof XMLType || $this->type instanceof XMLElementType;
    }

    private function attribute(string $field): ?string
    {
        $prefix = $this->options->attributePrefix;

        return $prefix !== '' && $field !== $prefix && str_starts_with($field, $prefix)
            ? substr($field, strlen($prefix))
            : null;
    }

    private function text(mixed $physical): ?string
    {
        $text = CellText::column(
            $this->type,
            [$physical],
            $this->options->dateTimeFormat,
            $this->options->dateFormat,
        )[0];

        return $text === null || self::isWritable($text) ? $text : throw new UnexpectedValueException($this->name);
    }
}
