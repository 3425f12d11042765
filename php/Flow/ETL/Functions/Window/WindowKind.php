<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Window;

/** @internal */
enum WindowKind: string
{
    case RowNumber = 'row_number';
    case Rank = 'rank';
    case DenseRank = 'dense_rank';
    case Count = 'count';
    case Sum = 'sum';
    case Average = 'average';
    case Min = 'min';
    case Max = 'max';
    case MinBy = 'min_by';
    case MaxBy = 'max_by';
    case First = 'first';
    case Last = 'last';
    case Median = 'median';
    case Quantile = 'quantile';
    case Deviation = 'stddev';
    case Correlation = 'corr';
    case Lag = 'lag';
    case Lead = 'lead';
}
