<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Http\IO\Message;

use DOMDocument;
use DOMElement;
use DOMNode;
use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\Types\Type;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Types;
use Generator;

/**
 * A path names elements, from the root or from below it, and `@id` an attribute. `@value` and `@attributes.id` are
 * Flow's spellings.
 *
 * @internal
 */
final class XmlBody implements Body
{
    private function __construct(
        private readonly DOMElement $root,
    ) {}

    /** Null if it is not XML, or has a DTD, whose entities could be of any size. */
    public static function of(string $text): ?self
    {
        if (!class_exists(DOMDocument::class)) {
            throw new RuntimeException("A response in XML needs PHP's dom extension. Install it, or ask for JSON.");
        }

        $document = new DOMDocument();
        $isRead = $text !== '' && $document->loadXML($text, LIBXML_NONET | LIBXML_NOERROR | LIBXML_NOWARNING);

        return $isRead && $document->doctype === null && $document->documentElement !== null
            ? new self($document->documentElement)
            : null;
    }

    public function value(DottedPath $path): bool|int|string|null
    {
        $nodes = $this->nodes($path);
        $text = trim($nodes[count($nodes) - 1]->textContent ?? '');

        return $text === '' ? null : $text;
    }

    public function has(DottedPath $path): bool
    {
        return $this->nodes($path) !== [];
    }

    public function outline(): Generator
    {
        return self::below($this->root, []);
    }

    public function count(DottedPath $path): ?int
    {
        $nodes = $this->nodes($path);

        if (count($nodes) !== 1 || $path->hasStar()) {
            return count($nodes);
        }

        // One element is the list if all that it holds is alike, and otherwise the only item.
        $names = array_map(static fn(DOMElement $child): string => $child->nodeName, self::children($nodes[0]));

        return $this->isEmpty($path) || count(array_unique($names)) === 1 ? count($names) : 1;
    }

    public function isEmpty(DottedPath $path): bool
    {
        $nodes = $this->nodes($path);

        // The attributes of a lone element are those of the list, such as its page.
        return (
            $nodes === []
            || count($nodes) === 1
            && self::children($nodes[0]) === []
            && trim($nodes[0]->textContent) === ''
        );
    }

    public function toArrays(Type $type): mixed
    {
        $bare = Types::bare($type);
        $name = (string) $this->root->localName;
        $ofRoot =
            $bare instanceof StructureType && self::step($this->root, $name) === []
                ? $bare->elements()[$name] ?? null
                : null;

        return (
            $ofRoot === null
                ? self::converted([$this->root], $type)
                : [$name => self::converted([$this->root], $ofRoot)]
        );
    }

    /**
     * @param list<string> $steps
     * @return Generator<string, string|list<DOMElement>>
     */
    private static function below(DOMElement $element, array $steps): Generator
    {
        $byName = [];

        foreach ($element->attributes ?? [] as $attribute) {
            yield DottedPath::textOf([...$steps, "@{$attribute->nodeName}"]) => $attribute->textContent;
        }

        foreach (self::children($element) as $child) {
            $byName[$child->nodeName][] = $child;
        }

        foreach ($byName as $name => $alike) {
            yield from count($alike) > 1
                ? [DottedPath::textOf([...$steps, $name]) => $alike]
                : self::below($alike[0], [...$steps, $name]);
        }

        if ($byName === []) {
            yield DottedPath::textOf($steps) => trim($element->textContent);
        }
    }

    /** @param list<DOMNode> $nodes all of one name */
    private static function converted(array $nodes, Type $type): mixed
    {
        $type = Types::bare($type);

        if ($type instanceof ListType) {
            return array_map(static fn(DOMNode $node): mixed => self::converted([$node], $type->element()), $nodes);
        }

        if ($nodes === []) {
            return null;
        }

        $fields = $type instanceof StructureType ? $type->elements() : [];

        if ($type instanceof MapType) {
            foreach (self::children($nodes[0]) as $child) {
                $fields[(string) $child->localName] = $type->value();
            }
        } elseif (!$type instanceof StructureType) {
            return $nodes[0]->textContent === '' && !$type->isValid('') ? null : $nodes[0]->textContent;
        }

        return array_combine(
            array_keys($fields),
            array_map(
                static fn(int|string $name, Type $field): mixed => self::converted(
                    self::step($nodes[0], (string) $name),
                    $field,
                ),
                array_keys($fields),
                $fields,
            ),
        );
    }

    /** @return list<DOMNode> */
    private function nodes(DottedPath $path): array
    {
        $first = $path->steps[0] ?? '';
        $namesRoot = $first === $this->root->localName && self::step($this->root, $first) === [];
        $nodes = [$this->root];

        foreach (array_slice($path->steps, (int) $namesRoot) as $step) {
            $nodes = match (true) {
                // A name has found all of its elements already.
                $step === '*' => $nodes,
                is_numeric($step) => array_slice($nodes, (int) $step, 1),
                default => array_merge(...array_map(static fn(DOMNode $node): array => self::step(
                    $node,
                    $step,
                ), $nodes)),
            };
        }

        /** @var list<DOMNode> */
        return $nodes;
    }

    /** @return list<DOMNode> */
    private static function step(DOMNode $node, string $name): array
    {
        if ($name === '@value' || $name === '@attributes') {
            return [$node];
        }

        $elements = array_values(array_filter(
            self::children($node),
            static fn(DOMElement $child): bool => $child->localName === $name || $child->nodeName === $name,
        ));
        $attribute = $elements === [] ? $node->attributes?->getNamedItem(ltrim($name, '@')) : null;

        return $attribute === null ? $elements : [$attribute];
    }

    /** @return list<DOMElement> */
    private static function children(DOMNode $node): array
    {
        $children = [];

        for (
            $child = $node instanceof DOMElement ? $node->firstElementChild : null;
            $child !== null;
            $child = $child->nextElementSibling
        ) {
            $children[] = $child;
        }

        return $children;
    }
}
