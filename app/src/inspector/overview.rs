//! The whole machine, shown while nothing is selected: its basics and a list for each section.

use leptos::prelude::*;
use shared::fsm::{
    Constant, Constructor, CustomError, Edit, Element, Enum, Item, Parameter, Struct, Variable,
};

use super::{
    binding::Binding,
    fields::{
        CheckField, NameField, StateField, TextField, expression_field, parameter_fields, rows,
    },
    lists::{ElementList, Section},
    name_of,
};

#[component]
pub fn Overview() -> impl IntoView {
    let all = |count: usize, element: fn(usize) -> Element| (0..count).map(element).collect();
    let variable = Variable { type_name: "uint256".into(), ..Variable::default() };
    let key = Parameter { name: "id".into(), type_name: "uint256".into(), ..Parameter::default() };
    view! {
        <Section title="Basic information">
            <Basics />
        </Section>
        <ElementList
            title="States"
            elements=move |fsm| all(fsm.states.len(), Element::State)
            empty="The stages of the contract's life."
            add=("Add a state", Edit::AddState { name: String::new(), position: None })
        />
        <ElementList
            title="Variables"
            elements=move |fsm| all(fsm.variables.len(), Element::Variable)
            empty="What the contract stores."
            add=("Add a variable", Edit::AddVariable(variable))
        />
        <ElementList
            title="Functions"
            elements=move |fsm| all(fsm.functions.len(), Element::Function)
            empty="What people can call. Each transition brings its own."
            add=("Add a function", Edit::AddFunction(Default::default()))
        />
        <ElementList
            title="Events"
            elements=move |fsm| all(fsm.events.len(), Element::Event)
            empty="What the contract logs. Each transition brings its own."
            add=("Add an event", Edit::AddEvent(Default::default()))
        />
        <ElementList
            title="Items"
            elements=move |fsm| all(fsm.items.len(), Element::Item)
            empty="Things with a lifecycle each, such as the orders of a marketplace."
            add=("Add an item", Edit::AddItem(Item { key, ..Item::default() }))
        />
        <Section title="Constants and structs" folded=true>
            <Definitions />
        </Section>
        <Section title="Enums and errors" folded=true>
            <EnumsAndErrors />
        </Section>
        <Section title="Constructor" folded=true>
            <ConstructorForm />
        </Section>
    }
}

#[component]
fn Basics() -> impl IntoView {
    let start = Binding::new(|fsm| Some(fsm.initial_state.clone()), Edit::SetContractStart);
    let description = Binding::new(|fsm| Some(fsm.description.clone()), Edit::SetDescription);
    let bases =
        Binding::new(|fsm| Some(fsm.inherited_contracts.clone()), Edit::SetInheritedContracts);
    view! {
        <div class="stack">
            <div class="field-row">
                <NameField label="Contract name" value=name_of(Element::Contract, |fsm| Some(&fsm.contract_name)) />
                <StateField label="Initial state" value=start />
            </div>
            <TextField label="Description" placeholder="What the contract is for" multiline=true value=description />
            {rows("Inherited contracts", "inherited contract", bases, expression_field)}
        </div>
    }
}

#[component]
fn Definitions() -> impl IntoView {
    let constant = |constant: Binding<Constant>| {
        view! {
            <TextField label="Type" placeholder="Type" bare=true code=true value=constant.part(|it| &mut it.type_name) />
            <TextField label="Name" placeholder="Name" bare=true code=true value=constant.part(|it| &mut it.name) />
            <TextField label="Value" placeholder="Value" bare=true code=true value=constant.part(|it| &mut it.value) />
        }
        .into_any()
    };
    let record = |record: Binding<Struct>| {
        view! {
            <div class="field card inset">
                <TextField label="Struct name" code=true value=record.part(|it| &mut it.name) />
                {rows("Fields", "field", record.part(|it| &mut it.fields), parameter_fields)}
            </div>
        }
        .into_any()
    };
    let constants = Binding::new(|fsm| Some(fsm.constants.clone()), Edit::SetConstants);
    let structs = Binding::new(|fsm| Some(fsm.structs.clone()), Edit::SetStructs);
    view! {
        <div class="stack">
            {rows("Constants", "constant", constants, constant)}
            {rows("Structs", "struct", structs, record)}
        </div>
    }
}

#[component]
fn EnumsAndErrors() -> impl IntoView {
    let enumeration = |enumeration: Binding<Enum>| {
        view! {
            <div class="field card inset">
                <TextField label="Enum name" code=true value=enumeration.part(|it| &mut it.name) />
                {rows("Members", "member", enumeration.part(|it| &mut it.members), expression_field)}
            </div>
        }
        .into_any()
    };
    let error = |error: Binding<CustomError>| {
        view! {
            <div class="field card inset">
                <TextField label="Error name" code=true value=error.part(|it| &mut it.name) />
                {rows("Parameters", "parameter", error.part(|it| &mut it.parameters), parameter_fields)}
            </div>
        }
        .into_any()
    };
    let enums = Binding::new(|fsm| Some(fsm.enums.clone()), Edit::SetEnums);
    let errors = Binding::new(|fsm| Some(fsm.errors.clone()), Edit::SetErrors);
    view! {
        <div class="stack">
            {rows("Enums", "enum", enums, enumeration)}
            {rows("Errors", "error", errors, error)}
        </div>
    }
}

#[component]
fn ConstructorForm() -> impl IntoView {
    let constructor = Binding::new(
        |fsm| fsm.constructor.clone(),
        |new| Edit::SetConstructor(Some(new).filter(|new| *new != Constructor::default())),
    );
    view! {
        <div class="stack">
            {rows("Parameters", "parameter", constructor.part(|it| &mut it.parameters), parameter_fields)}
            {rows("Base calls", "base call", constructor.part(|it| &mut it.base_calls), expression_field)}
            <CheckField label="Payable" value=constructor.part(|it| &mut it.payable) />
            <TextField label="Body" code=true multiline=true value=constructor.part(|it| &mut it.body) />
        </div>
    }
}
