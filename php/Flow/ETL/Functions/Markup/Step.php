<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Markup;

use Dom\Element;
use Dom\HTMLDocument;
use DOMDocument;
use DOMElement;
use DOMNodeList;
use DOMXPath;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\Types\Type;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\StringType;

/**
 * What each method of markup does with a node of the DOM.
 *
 * @internal
 */
enum Step: string
{
    case XPath = 'xpath';
    case Selector = 'htmlQuerySelector';
    case SelectorAll = 'htmlQuerySelectorAll';
    case Parent = 'domElementParent';
    case Next = 'domElementNextSibling';
    case Previous = 'domElementPreviousSibling';
    case Value = 'domElementValue';
    case Attribute = 'domElementAttributeValue';
    case AttributeCount = 'domElementAttributesCount';
    case NamespaceUri = 'domElementNamespace';

    public function takesArgument(): bool
    {
        return $this->isSearch() || $this === self::Attribute || $this === self::NamespaceUri;
    }

    public function isSearch(): bool
    {
        return $this === self::XPath || $this === self::Selector || $this === self::SelectorAll;
    }

    public function looksOutside(): bool
    {
        return $this === self::Parent || $this === self::Next || $this === self::Previous;
    }

    public function returns(Type $element): Type
    {
        return match ($this) {
            self::XPath, self::SelectorAll => new ListType($element),
            self::Selector, self::Parent, self::Next, self::Previous => $element,
            self::AttributeCount => new IntegerType(),
            default => new StringType(),
        };
    }

    /** @return null|int|string|DOMElement|Element|non-empty-list<DOMElement|Element> */
    public function apply(DOMDocument|DOMElement|HTMLDocument|Element $node, string $argument): mixed
    {
        $element = $node instanceof DOMDocument || $node instanceof HTMLDocument ? $node->documentElement : $node;

        if ($element === null) {
            return null;
        }

        // From a document, a selector also finds the root.
        $scope = $node instanceof HTMLDocument || $node instanceof Element ? $node : null;

        return match ($this) {
            self::XPath => $element instanceof DOMElement ? self::elements(self::xpath($element, $argument)) : null,
            self::Selector => $scope?->querySelector($argument),
            self::SelectorAll => self::elements($scope?->querySelectorAll($argument) ?? []),
            self::Parent => self::elements([$element->parentNode])[0] ?? null,
            self::Next => $element->nextElementSibling,
            self::Previous => $element->previousElementSibling,
            self::Value => $element->textContent,
            self::Attribute => $element->hasAttribute($argument) ? $element->getAttribute($argument) : null,
            self::AttributeCount => $element->attributes->length ?? 0,
            self::NamespaceUri => $argument === ''
                ? $element->namespaceURI
                : $element->lookupNamespaceURI($argument === 'xmlns' ? null : preg_replace('/^xmlns:/', '', $argument)),
        };
    }

    /**
     * @param iterable<mixed> $nodes
     * @return ?non-empty-list<DOMElement|Element>
     */
    private static function elements(iterable $nodes): ?array
    {
        $elements = [];

        /** @var mixed $node */
        foreach ($nodes as $node) {
            if ($node instanceof DOMElement || $node instanceof Element) {
                $elements[] = $node;
            }
        }

        return $elements === [] ? null : $elements;
    }

    /** @return iterable<mixed> */
    private static function xpath(DOMElement $element, string $path): iterable
    {
        $finder = new DOMXPath($element->ownerDocument ?? new DOMDocument());
        $prefixes = [];
        preg_match_all('/([A-Za-z_][\w.-]*+):(?!:)/', $path, $prefixes);

        // A row declares only the namespaces that it uses, and one that lacks a prefix just has no such element.
        foreach (array_diff($prefixes[1], ['xml']) as $prefix) {
            /** @var mixed $declared */
            $declared = $finder->evaluate("string(//namespace::{$prefix})");
            $finder->registerNamespace($prefix, is_string($declared) && $declared !== '' ? $declared : 'urn:none');
        }

        /** @var mixed $found */
        $found = $finder->evaluate($path, $element);

        return $found instanceof DOMNodeList
            ? $found
            : throw new EvaluationException('The XPath must be valid, and find elements rather than a value.');
    }
}
