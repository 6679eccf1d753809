google-calendar-connect:
  question: "How do I connect Google Calendar?"
  answers:
    - "Open My Profile > Calendar Sync, choose Connect Google and pick the calendar to use. Your bookings appear there within five minutes. Each staff member connects their own from their own login."
    - "Everyone sets this up under their own login: go to My Profile, then Calendar Sync, press Connect Google and select a calendar. Allow up to five minutes for the appointments to show."
    - "The Connect Google button is in My Profile > Calendar Sync, and each person has to use it while signed in as themselves. Once you've chosen a calendar, bookings copy across within five minutes."
  asked:
    - "How do I link Google Calendar?"
    - "Hi there, I run my whole life from Google Calendar and I'm tired of copying each haircut into it by hand. Can they go across automatically? Thanks, Maren"
    - "where is the gcal setup, cant find it"
    - "We started with you on Monday. My three therapists would each like their own appointments in their own Google calendars. What do they need to click?"
    - "I'd like my work bookings to show in the diary that comes with my Gmail."
    - "need steps to conect googel calender pls"
    - "Good morning. Our previous system sent jobs to my Google calendar, and I would like to arrange the same with yours. Kindly advise."
    - "My wife checks our shared Google calendar to see when I'm teaching. How can I get the lessons people book onto it?"
    - "Went through all the business settings looking for a Google sync option and came up empty. Is it somewhere else?"
    - "New stylist here! The others all have their clients popping up in Google Cal and nobody remembers how they set it up. Help?"

google-events-not-blocking:
  question: "Why can clients book over events in my connected Google Calendar?"
  answers:
    - "Only Google events marked Busy block your availability, and all-day events are marked Free by default. Change the event to Busy in Google Calendar and the time will close within five minutes."
    - "That happens when the event is set to Free, which is Google's default for all-day entries. Edit it in Google, switch it to Busy, and give it five minutes to take effect."
    - "Open the event on the Google side and set it to Busy, because we ignore anything marked Free (all-day events start out that way). The slots disappear within five minutes."
  asked:
    - "Google is connected but a client just booked right over my dentist visit. Why?"
    - "all day events in gcal dont block my slots"
    - "Hello, I put my son's sports day in Google as a whole-day thing. Sync says it's active, yet two people got massage appointments that day. What did I miss?"
    - "Some of my Google events stop people booking and others don't. They're all in the same calendar, so I can't see the pattern."
    - "Double booked AGAIN. The trade fair is right there in my linked Google calendar and your page still offered the entire Thursday."
    - "my bookings go to google fine but the personal stuff i add there isnt making me unavailble"
    - "One of our piano teachers has an exam day in her synced calendar, but parents can still choose her on that date. Could you tell us how to fix it? Regards, Tobias"
    - "Why do I show as open when my Google diary says I'm out?"
    - "Gmail added my flight to my calendar, which is already hooked up to you. I assumed those hours would be closed off. They're still there for anyone to grab."
    - "Hey, sync is on and green, Google event is 2 to 4, booking page still offers 2:30. Ideas?"

reminder-timing:
  question: "How do I change when appointment reminders are sent?"
  answers:
    - "Go to Settings > Notifications > Reminder Schedule. You can set up to three reminders, each from one hour to seven days before the appointment, and changes apply to existing bookings too."
    - "Reminder Schedule, under Settings > Notifications, lets you choose up to three send times between seven days and one hour ahead. Appointments already in the diary follow the new schedule."
    - "You can send as many as three reminders, anywhere from an hour to a week beforehand. Set the times in Settings > Notifications > Reminder Schedule and they'll cover both current and future bookings."
  asked:
    - "Can reminders go out 48 hours before instead of 24?"
    - "hi want a second reminder 2 hrs before the appt"
    - "Our clients get the text the day before and still forget by the afternoon. I'd love to nudge them again shortly before they're due. Where do I set that?"
    - "Change reminder send time"
    - "Dear team, patch tests need doing well ahead of a colour, so the reminder reaches people too late to be useful. Could it be sent five days earlier? Best wishes, Odile"
    - "The don't-forget message is going out a whole week early, which is way too soon. How do I move it closer?"
    - "how do i chnage how far ahead the remidner gets sent"
    - "I'd like one heads-up three days out, one the day before and one an hour before. Doable?"
    - "I've taken over the front desk and the last manager had three reminders going for every visit. People are getting annoyed. I only want the one the day before."
    - "Who decides when customers get pinged about their upcoming bike service, you or me? If it's me, show me where."

reminder-wording:
  question: "How do I edit the text of appointment reminders?"
  answers:
    - "Open Settings > Notifications > Message Templates and select Reminder. Email and SMS are edited separately, and Insert Field adds details such as the client's name or appointment time."
    - "The wording lives in the Reminder template under Settings > Notifications > Message Templates. There's one version for SMS and one for email, and you can drop in the client's name or the time with Insert Field."
    - "Choose Reminder in Settings > Notifications > Message Templates and type your own text, once for email and once for SMS. Use Insert Field for things that vary, like the name and appointment time."
  asked:
    - "How can I change what the reminder says?"
    - "We've moved our entrance to the side alley and people keep trying the old door. I want to add a line about it to the message they get the day before."
    - "edit sms reminder text"
    - "Hiya! The reminders sound a bit robotic for our little nail bar. Can I write my own? Cheers, Bex"
    - "theres a spelling mistake in our reminder email and i cant find were to fix it"
    - "I would like the reminder to greet each customer by first name rather than with Dear Client."
    - "Students keep turning up without grip socks. Is there a way to mention them in the automatic note that goes out before class?"
    - "Our reminder still tells people to wear a mask. Where do I take that sentence out?"
    - "Good afternoon. The timing of the reminders is fine, but they say treatment and we fix laptops. How do we use our own words?"
    - "can i make the reminder text msg short and put the long parking directions in just the email one"

import-clients:
  question: "How do I import my existing client list?"
  answers:
    - "Save the list as a CSV, then go to Clients > Import, upload it and match your columns to our fields. Each row needs a name and either an email address or a phone number."
    - "Use Clients > Import with a CSV file, and you'll be asked which column is which. Make sure every client has a name plus a phone number or email."
    - "You can load everyone from a CSV under Clients > Import, mapping the columns as you go. The only required details are a name and one contact, either phone or email."
  asked:
    - "How do I upload my client list?"
    - "I have about 900 customers in an Excel sheet. Please tell me I don't have to type them in one at a time."
    - "bulk add contacts?"
    - "Hello, we're moving over from another booking tool and it gave us a file of all our regulars. What do I do with it now? Thank you, Ines"
    - "wat format does the customer list need to be in to bring it in"
    - "My niece has typed up our whole card index into a spreadsheet, names and phone numbers. How does that get into your system?"
    - "Which columns are required for a client import, and where do I start it?"
    - "A barber is joining us next week and bringing 200 of his own people. Looking for the quickest way to get them all on the books."
    - "Hi, can I load our members from Google Sheets in one go"
    - "Setting up today. Services and staff are done, but the Clients page is empty and I've got a CSV sitting on my desktop. Next step?"

import-garbled-names:
  question: "Why are accented names garbled after a client import?"
  answers:
    - "The file wasn't saved with UTF-8 encoding. Save the original again as CSV UTF-8 and re-import it with Update Existing Clients ticked, which corrects the names without creating duplicates."
    - "It's an encoding mismatch, as the importer expects UTF-8. Re-save your original spreadsheet as CSV UTF-8, upload it again and tick Update Existing Clients so the records are repaired rather than doubled."
    - "Those symbols appear when a CSV isn't in UTF-8. Export the original list as CSV UTF-8 and run the import again with Update Existing Clients selected; the names get fixed and nobody is added twice."
  asked:
    - "Imported my clients and José is now Jos?. How do I fix it?"
    - "weird symbols in names after csv upload"
    - "Hello, the spreadsheet went in without errors, but every name with an umlaut has a black diamond in it. They look perfectly normal in Excel. Regards, Annika"
    - "Half our customers are Polish and their surnames came through as gibberish when I loaded the list."
    - "Import mangled all the accents. Do I really have to correct 300 records by hand?"
    - "the letters with little marks on top turned into boxs when i brought my contacts over"
    - "Rather embarrassing: a client called Chloé showed me her confirmation and the end of her name was nonsense. It seems to affect only the people we uploaded from the file. What went wrong?"
    - "Is there a character set I should have used? Our Greek names are unreadable since the import."
    - "Hi, plain English names transferred fine but the Vietnamese ones are scrambled. Can I redo it without getting everyone twice?"
    - "Uploaded the customer file twice now and the ñ breaks both times!"

waitlist-enable:
  question: "How do I turn on a waitlist for fully booked times?"
  answers:
    - "Go to Services, open the service and switch on Allow Waitlist in the Online Booking tab. Clients will then see a Join Waitlist button whenever it's fully booked."
    - "It's enabled per service: under Services, pick one, open its Online Booking tab and turn on Allow Waitlist. A Join Waitlist button shows up once there's no space left."
    - "Turn on Allow Waitlist for each service that needs it, in Services > your service > Online Booking. When it's full, your booking page offers Join Waitlist."
  asked:
    - "How do I switch on the waitlist?"
    - "Saturdays are packed and I keep a list of hopefuls on sticky notes. Can people put their own names down online in case something opens?"
    - "do u have a standby list for full classes"
    - "Hi, our reformer sessions just say Full and there's nothing for people to click. I'd like them to be able to queue for a place. Thanks, Dara"
    - "Enable waiting list for balayage only"
    - "I saw a Join Waitlist button on another studio's page that uses your software. How do I get that on mine?"
    - "cant find the setting to start a wiatlist"
    - "Good morning. During ski season our workshop has no openings for weeks and customers simply leave the page. Is there a way for them to register interest in a freed slot?"
    - "We've never used the waitlist but December is nearly gone already. What do I need to do to set it up?"
    - "Can clients ask to be next in line when I'm booked solid?"

waitlist-offer-expiry:
  question: "How long does a waitlisted client have to claim an open slot?"
  answers:
    - "An offer is held for 30 minutes and then passes to the next person on the list. You can set the hold anywhere from 10 minutes to 12 hours in Settings > Booking Rules > Waitlist Hold."
    - "By default they get 30 minutes before the next client in line is invited. Waitlist Hold, under Settings > Booking Rules, changes that to anything between 10 minutes and 12 hours."
    - "The slot moves on to the next person if it isn't claimed in 30 minutes. To allow more or less time, from 10 minutes up to 12 hours, edit Settings > Booking Rules > Waitlist Hold."
  asked:
    - "How long is a waitlist offer valid?"
    - "A client got the text saying a spot had opened, tapped it an hour later and it had expired. She's not happy. How much time do they actually get?"
    - "can i give waitlist ppl longer to reply"
    - "Hello, if the first person in the queue ignores the invitation, when does the second one hear about it? Thanks, Rufus"
    - "Our last-minute gaps sit on hold too long while someone on standby makes up their mind. I want it to move down the list faster."
    - "Waitlist claim window: default and maximum?"
    - "Most of my regulars are nurses and can't look at a phone mid-shift. By the time they see that a place came free, it's gone to somebody else. Could it be kept for them for a few hours?"
    - "how many mins before the waitlst link runs out"
    - "I'm writing an FAQ for our members and need to tell them how quickly to accept when they come off the waiting list. What should I put?"
    - "Slot says held for waitlisted client. Until when??"

buffer-time:
  question: "How do I add a gap between appointments?"
  answers:
    - "Open the service under Services and set Buffer Before or Buffer After, up to 60 minutes each. The time is blocked in your calendar but isn't included in the duration clients see."
    - "Each service has Buffer Before and Buffer After fields, which you'll find by editing it in Services. Either can be as long as 60 minutes, and clients only see the appointment itself."
    - "Add a buffer of up to an hour on either side by going to Services and filling in Buffer Before or Buffer After. Nobody can book that time, and the advertised length stays the same."
  asked:
    - "Need 15 minutes between clients. How?"
    - "I have to strip the bed and air the room after each massage, but the next person is always booked the second the last one ends. Can the system leave me some breathing space?"
    - "buffer setting where"
    - "Hi! Can I add cleanup time to a groom without owners thinking the groom itself takes longer? Ta, Nell"
    - "back to back bookings are killin me, i need an automatic gap"
    - "We need twenty minutes to set up the lights ahead of every portrait session. How do we reserve that automatically?"
    - "Is there a padding option for services?"
    - "Dear support, our tattooists must disinfect their stations after every sitting. At present I add a manual block after each one, which is tedious. Is there a better method?"
    - "how to stop one apointment starting right as the other finishes"
    - "I'd like ten minutes of prep before each lash set and five afterwards to write notes."

recurring-limit:
  question: "How many appointments can a repeating series contain?"
  answers:
    - "A series holds up to 52 appointments, however often it repeats, and can't be open-ended. To carry on, open the last one and choose Continue Series."
    - "The maximum is 52 visits per series at any frequency, so there's no never-ending option. Continue Series on the final appointment starts the next batch."
    - "Repeats stop at 52 occurrences whatever the interval, and can't run indefinitely. When you need more, select Continue Series from the last booking."
  asked:
    - "What's the max number of repeats on a recurring booking?"
    - "Mrs Aldous has come every Friday for eleven years and isn't stopping. Can I make her slot go on forever, or is there a cap?"
    - "tried to repeat 100 times and it wont let me"
    - "Hello, I set up a twice-weekly training session and it only runs for six months in the diary. Is there a limit I've hit? Thanks, Kofi"
    - "Recurring appointment with no end date, possible?"
    - "My standing weekly clients all just stop after a year. Why, and how do I keep them going?"
    - "how many reccuring lessons can i put in at once"
    - "We're about to schedule a daily equipment check for a fleet customer. Before I begin, how long can a single series be?"
    - "Getting a Series too long error on a two-year weekly violin booking. What's allowed?"
    - "Hi, is there a ceiling on how many same-time-every-week visits I can line up for one person?"

embed-booking-widget:
  question: "How do I put the booking form on my own website?"
  answers:
    - "Copy the code from Online Booking > Website Widget and paste it into an HTML block on your site. It works with WordPress, Wix, Squarespace and any other builder that accepts custom HTML."
    - "You'll find an embed snippet under Online Booking > Website Widget. Add it to a custom HTML block in WordPress, Wix, Squarespace or any site that allows one."
    - "Any site that takes custom HTML can show the form, including Wix, Squarespace and WordPress. Go to Online Booking > Website Widget, copy the snippet and paste it into an HTML block on the page."
  asked:
    - "Where's the embed code?"
    - "I'd like people to pick a time right on my website instead of being sent off to a separate page. It's built with Squarespace. How do I do that?"
    - "does it work inside wordpress"
    - "Hi, my web designer has asked for a snippet or iframe for the scheduler and I've no idea what to send her. Thanks, Paloma"
    - "how do i get the bookign thing on my wix site"
    - "We are relaunching the garage's homepage next month. Can your appointment picker be displayed within it?"
    - "Looking for install instructions for the website widget."
    - "I'm not very technical. I have a page on my site called Book Now and it's empty. How do I make the available times appear there?"
    - "Hey, hand-coded static site here. What do I paste in to get the booking form inline?"
    - "The salon across the road has their calendar built into their own web page and I want the same please"

holiday-closure:
  question: "How do I close the whole business for a holiday?"
  answers:
    - "Add the dates under Settings > Opening Hours > Closed Dates, which stops new bookings for all staff. Appointments already on those days stay in place, so you'll need to move them yourself."
    - "Go to Settings > Opening Hours > Closed Dates and enter a day or a range. That blocks everyone's availability, but anything already booked has to be rescheduled by hand."
    - "Closed Dates in Settings > Opening Hours shuts the diary for the entire team on the days you choose. It won't touch existing appointments, so check for any that need moving."
  asked:
    - "How do I mark us closed on Christmas Day?"
    - "We're having the floors redone from the 8th to the 12th. I need to stop anyone booking with any of us that week, without altering our usual hours."
    - "block bank holiday for all staff"
    - "Hello, the whole workshop takes the first half of August off. Where do I enter that? Kind regards, Matteo"
    - "do i realy have to block out 9 peoples calendars one by one for thanksgiving"
    - "Shutting the studio for one day for team training. What's the quickest way to take that date offline?"
    - "Can I put in all of next year's public holidays now so they're never offered?"
    - "Hi, we're all going to my sister's wedding, so the shop will be locked that Saturday. The website is still showing times. How do I get rid of them?"
    - "Need a temporary closure over Lunar New Year."
    - "We're normally open Mondays but not this coming one. How do I tell the system nobody's in?"

staff-own-calendar:
  question: "Can I restrict staff to seeing only their own appointments?"
  answers:
    - "Yes, open Team, select the person and set Calendar Access to Own Only. An owner or manager has to make the change, and it applies the next time that person signs in."
    - "An owner or manager can set Calendar Access to Own Only on the staff member's page under Team. From their next sign-in they'll see just their own column."
    - "Go to Team as an owner or manager, choose the employee and change Calendar Access to Own Only. Colleagues' appointments are hidden once they next log in."
  asked:
    - "Can I stop staff seeing each other's calendars?"
    - "My stylists keep comparing who has the fuller day and it's causing rows. I'd like each of them to see just their own column."
    - "limit employee view to own bookings"
    - "Hi, a freelance instructor starts on Tuesday. She needs her own schedule but not the rest of the studio's. How do I arrange that? Thanks, Yusuf"
    - "our apprentice can see everyones jobs and keeps opening the wrong ones, can i show him only his"
    - "Which permission controls whose appointments a team member can view?"
    - "Good evening. When my therapists log in they get the full diary for all six rooms. Only reception and I should have that."
    - "how do i hide the other barbers apts from the new guy"
    - "I gave a Saturday helper a login and was surprised that she could browse the entire team's week. Can that be narrowed down to hers?"
    - "Each technician should get their own work list and nothing else. Is that supported?"

shared-resources:
  question: "Can I stop a room or piece of equipment being double-booked?"
  answers:
    - "Yes, add it under Settings > Resources, enter how many you have and link it to the services that use it. A time is then offered only when both a staff member and the resource are free."
    - "Create the room or equipment in Settings > Resources, with its quantity, and attach the relevant services. Clients can only book when one is available along with a member of staff."
    - "That's what Settings > Resources is for: list the item, say how many there are and tick the services that need it. We'll check it as well as staff availability before offering a slot."
  asked:
    - "Can bookings take room availability into account?"
    - "We have four beauticians and one laser. Yesterday two of them had laser clients at the same time. How do we prevent that?"
    - "3 mechanics 2 lifts, need the system to know"
    - "Hello, do you support assigning equipment to a service so it can't be in two places at once? Thanks, Signe"
    - "two teachers keep getting booked for the only drum room"
    - "There are just two pedicure chairs, however many techs are on shift. I need a third pedicure at the same hour to be impossible."
    - "How do I set up shared resources?"
    - "Dear team, our therapists take turns in a single treatment room. The site offers a time whenever either is free, even if the room is occupied. Can this be corrected?"
    - "is ther a way to make the spray tan booth get reserved along with the person doing it"
    - "Our photographers share one darkroom and we track it on a whiteboard. I'd love the software to handle the clashes for us."

class-capacity:
  question: "What is the maximum number of people in a group class?"
  answers:
    - "A class can take up to 150 attendees per session, set in the Capacity field under Services > Classes. For a bigger event, create a second session at the same time."
    - "The limit is 150 people per session, and you enter your number in Capacity under Services > Classes. If you expect more, run two sessions side by side."
    - "Capacity, in Services > Classes, goes as high as 150. Beyond that, split the group across simultaneous sessions."
  asked:
    - "Max class size?"
    - "We're planning yoga in the park for midsummer and expect around 200 people. Can a single session hold that many sign-ups?"
    - "it wont accept 180 in the capacity box"
    - "Hi, how many dancers can register for one workshop before your system tops out? Best, Lucinda"
    - "is there a limit on atendees for a group booking slot"
    - "Our classes have always been twelve people, but we're moving to a sports hall. How high can I raise the number of places?"
    - "What's the biggest headcount you support for one event?"
    - "Good day. We intend to host a bicycle maintenance talk for roughly ninety guests. Would that exceed what one listing allows?"
    - "Running a giant sound bath next month! How many spots am I able to open up?"
    - "I tried to make our open rehearsal unlimited and it insists on a number. What's the largest I can put?"

offline-use:
  question: "Does the app work without an internet connection?"
  answers:
    - "The mobile app keeps a read-only copy of today and the next seven days for offline viewing. Adding or changing bookings needs a connection, and the browser version doesn't work offline."
    - "Without internet you can view today's schedule and the following seven days in the mobile app, but you can't create or edit anything. The web version always needs to be online."
    - "Only for viewing, and only in the mobile app, which stores today plus seven days ahead. You'll have to reconnect to make changes or use the browser version."
  asked:
    - "Is there an offline mode?"
    - "I do mobile hairdressing out in the hills and often have no signal. Will I still be able to see who's next?"
    - "wifi goes down alot here, can we still use the diary"
    - "Hello, our broadband will be off all Wednesday for roadworks. What will we be able to do in your software that day? Thanks, Gareth"
    - "Can I add bookings with no connection and have them upload later?"
    - "The workshop is in a basement with zero reception. Does the tablet app need to be online the whole time?"
    - "does it work in airplane mode"
    - "I'd like to go over next week's appointments on a long ferry crossing. No internet on board. Any chance?"
    - "Before we throw out the paper book, I need to know whether we can get at the schedule when the router dies."
    - "hi can i open my apointments when im out of mobile data"

times-shifted:
  question: "Why are all appointment times off by one or more hours?"
  answers:
    - "This usually means the business time zone is wrong or set to a fixed UTC offset. Choose your city in Settings > Business Details > Time Zone and reload; existing bookings will display correctly and clock changes are handled automatically."
    - "Check Settings > Business Details > Time Zone and pick your city instead of a fixed offset or another region. After a reload your current appointments will show the right times, and daylight saving will adjust by itself."
    - "A wrong zone or a fixed UTC offset shifts everything by whole hours. Select your own city under Settings > Business Details > Time Zone, then refresh to correct existing bookings and follow future clock changes."
  asked:
    - "Everything is an hour out since the clocks changed."
    - "A client booked for 10am and it landed in my calendar at 1pm. I checked the others and they're all three hours late too. What's going on?"
    - "times all wrong by exactly 1 hr"
    - "Hi, we're in Perth but the diary seems to think we're in Sydney. How do I put it right? Cheers, Tamsin"
    - "confirmations show a diffrent hour than what people picked, every single one"
    - "My cousin set up our account from abroad. Ever since, the line marking the current time has been five hours ahead of the clock on the wall."
    - "Daylight saving broke my schedule. Do I have to drag every booking back?"
    - "Good morning. Customers have been arriving precisely sixty minutes early since Sunday, and each insists that is the time they chose. Please advise."
    - "Why are our appointments displayed in UTC rather than local time?"
    - "just signed up and my 9 to 5 shows on the booking page as 3am to 11am lol"

print-blank:
  question: "Why does the daily schedule print blank or cut off?"
  answers:
    - "The browser's own print command can't capture the scrolling calendar. Use Calendar > More > Print Day Sheet instead, then print the PDF it creates in landscape."
    - "Blank or clipped pages come from printing directly from the browser. Choose More > Print Day Sheet on the Calendar to get a complete PDF, and print that in landscape."
    - "Skip Ctrl+P or the browser menu, since those miss parts of the calendar. Calendar > More > Print Day Sheet makes a full PDF that fits in landscape."
  asked:
    - "Calendar prints as a blank page."
    - "Every morning I print the day for the staff room, and it stops at about 1pm. The afternoon is on screen but never on the paper. How do I get all of it?"
    - "ctrl p gives me empty grid no appointments"
    - "Hello, we have seven stylists and only the first four fit on the printout. The rest are chopped off. Many thanks, Corinne"
    - "printer works for evrything else but your schedule comes out white"
    - "My father likes a paper copy of the day's repairs on his bench. All I can get from Chrome is the heading and nothing below it."
    - "Why is half the diary missing when I print?"
    - "Tried two browsers and two printers. The preview of today's bookings is clipped in all of them. Is there a trick to this?"
    - "Hi, saving the day view as a PDF from my browser's print menu only captures the bit I've scrolled to."
    - "Wasted ten sheets trying to get a hard copy of tomorrow's clients and they're all just lines!"

booking-page-languages:
  question: "Can the booking page be shown in other languages?"
  answers:
    - "Yes, it's available in English, Spanish, French, German, Portuguese and Dutch. Enable the ones you want in Online Booking > Languages; your own service names and descriptions aren't translated automatically."
    - "Under Online Booking > Languages you can turn on English, Spanish, French, German, Portuguese or Dutch. We translate the buttons and labels, while service names and descriptions stay as you wrote them."
    - "Six languages are supported: Dutch, English, French, German, Portuguese and Spanish. Pick them in Online Booking > Languages, and bear in mind that service names and descriptions are left untranslated."
  asked:
    - "Is the booking page available in Spanish?"
    - "We're in Montreal and need customers to be able to book in French as well as English. Can your page do both?"
    - "what languages can clients book in"
    - "Hello, many of my older clients don't read English and get their grandchildren to make the appointment. Could they see it in Portuguese? Thank you, Célia"
    - "how do i make the buttons german for my custmers"
    - "Our surf repair shop gets tourists from all over Europe. Is there a way to offer a translated version of the online form?"
    - "Do you support multilingual booking?"
    - "Opening a second studio in Utrecht. I'm happy working in English, but the public side should be Dutch. Where do I change it?"
    - "Hi, can visitors get one of those little flag menus to read the appointment page in their own tongue?"
    - "Could you list the translations you have for the client-facing site? I want to check before we advertise to the expat community."

booking-questions:
  question: "How do I ask clients extra questions when they book?"
  answers:
    - "Create a form in Online Booking > Intake Forms and attach it to the relevant services. You can add text, multiple-choice and checkbox questions and mark any as required; the replies appear on the appointment."
    - "Go to Online Booking > Intake Forms, write your questions as text, multiple choice or checkboxes, and choose which services use them. Questions can be mandatory, and you'll see the answers when you open the booking."
    - "Intake Forms, under Online Booking, adds optional or required questions to the services you select. Text, checkbox and multiple-choice types are available, and responses are saved with the appointment."
  asked:
    - "Can I add custom fields to the booking form?"
    - "I need to know the make and model of the phone before someone comes in, so I can have the part ready. At the moment I ring every one of them. Can the site ask for me?"
    - "want to ask dog breed and size at booking"
    - "Hi there, how do I set up a short questionnaire for first consultations? Warmly, Anouk"
    - "can i make ppl say if there hair is long or short before they can confirm"
    - "We'd like a required tick box where students confirm that they've done the beginner course."
    - "Where do I build an intake form?"
    - "Good afternoon. The online form only collects a name and number. For alterations we also need the type of garment and the date it is needed by."
    - "Is it possible to have a how-did-you-hear-about-us dropdown when someone makes an appointment?"
    - "Clients show up with old gel on and I haven't allowed for removal. I'd love to find that out while they're choosing their slot."

attachment-limits:
  question: "What file types and sizes can I attach to an appointment?"
  answers:
    - "You can attach up to 12 files to an appointment, each no larger than 15 MB. JPG, PNG and PDF are accepted, so convert anything else first."
    - "Attachments must be JPG, PNG or PDF, with a limit of 15 MB per file and 12 per appointment. Other formats need converting before upload."
    - "Each appointment holds 12 files of up to 15 MB apiece. We only take PDF, JPG and PNG, so save other types in one of those formats."
  asked:
    - "What's the attachment size limit?"
    - "We photograph every watch from all sides when it's dropped off. How many pictures can go on one job?"
    - "says file too large when i add a pic to the appt, how small does it need to be"
    - "Hello, which formats can be added to a booking? I have a mix of PDFs and Word documents. Thanks, Henrik"
    - "can i put a video on an appointment or only fotos"
    - "I added twelve before-and-after shots to a bridal trial and now the upload button is grey. Have I hit a maximum?"
    - "HEIC files get rejected on bookings. What do you accept?"
    - "My tattoo designs are big Photoshop files, often 80 MB or so. I'd like to keep each with its session. Will they go in?"
    - "Hi, I'm writing instructions for our technicians. What are the restrictions on documents they clip to a visit?"
    - "any cap on number or size of reference images per booking"

merge-duplicate-clients:
  question: "How do I merge duplicate client profiles?"
  answers:
    - "In Clients, tick both profiles, choose Merge and select the contact details to keep. Appointments and notes are combined, and a merge can't be undone."
    - "Select the two records on the Clients page and press Merge, then pick which contact details stay. All visits and notes end up on one profile, so check first because it's permanent."
    - "Tick the duplicates in your Clients list and click Merge. You choose the contact details, we bring the notes and booking history together, and there's no way to reverse it."
  asked:
    - "How do I merge two clients?"
    - "One of my regulars booked with her work email and now there are two of her. Half her colour notes are on each. Can I join them up?"
    - "same customer listed twice"
    - "Hi, a client got married and reception made a new card under her new surname. I'd like a single record with all her visits. Thanks, Philippa"
    - "got a Mike and a Michael who are the same guy, how do i combine w/o loosing history"
    - "What's the proper way to clean up duplicate profiles?"
    - "Dear support, whenever we search for Mr Okonjo we get two results, each with different past repairs. I don't want to delete either. What should I do?"
    - "Can one student's bookings and notes be folded into her other profile?"
    - "i made a new entry for a walk in then realised she was already in there. both have appts now"
    - "Spring cleaning our contacts and found a handful of doubles. Is there a button to turn two into one?"

restore-deleted-appointment:
  question: "Can I restore an appointment I deleted by mistake?"
  answers:
    - "Yes, go to Calendar > More > Recently Deleted and click Restore beside it. Deleted appointments stay there for 14 days and come back with their notes."
    - "You have 14 days to bring it back, notes included. Find it under Calendar > More > Recently Deleted and choose Restore."
    - "Open Recently Deleted from the Calendar's More menu, where removed bookings are listed for 14 days. Restore puts the appointment and its notes back in the diary."
  asked:
    - "Deleted a booking by accident. Can I undo it?"
    - "I meant to remove the 2 o'clock and removed the 3 o'clock instead. I can't even remember who it was. Please say there's a way to get it back."
    - "is there a trash folder for appointments"
    - "Hello, our trainee wiped several of Friday's bookings yesterday while tidying the calendar. Are they recoverable? Regards, Sunil"
    - "oops hit the bin icon on a clients appt, need it back"
    - "How do I restore a deleted appointment along with its notes?"
    - "My toddler got hold of the tablet and now tomorrow's first facial has been erased. Help!"
    - "Last week I took a guitar setup out of the diary because I thought the customer wasn't coming. He is. Can it be put back as it was?"
    - "acidentally removed the wrong session, any way to retreive"
    - "Hi, the undo pop-up vanished before I could tap it after deleting a visit. Is it gone for good?"

android-alerts-delayed:
  question: "Why are new-booking alerts late or missing on Android?"
  answers:
    - "Android's battery saving is putting the app to sleep. In your phone's Settings > Apps, select our app and set Battery to Unrestricted, then open the app once."
    - "This is caused by battery optimisation pausing the app in the background. Find it under Settings > Apps on the phone, change Battery to Unrestricted and reopen it."
    - "Set the app's Battery option to Unrestricted in Android's Settings > Apps, then launch it again. Otherwise the phone suspends it to save power and holds back your alerts."
  asked:
    - "Push notifications arrive hours late on my Samsung."
    - "I only find out about new bookings when I open the app, and then five alerts land at once. Notifications are allowed. It's a Pixel 8."
    - "android app not alerting me unless its open"
    - "Hi, my colleague's iPhone dings the moment someone books, but my Android stays silent for ages. Our settings in the app are identical. Thanks, Wren"
    - "no notifcations when screen is off, oneplus"
    - "A customer booked at 8 for a 9 o'clock and my Galaxy didn't tell me until 11. He was left standing outside! How do I stop this happening?"
    - "Since the latest Android update, the new appointment pop-ups have been patchy."
    - "Good morning. My Motorola announces bookings promptly while it is plugged in, but not when it has been in my apron pocket for a while. Is this a known fault?"
    - "reinstalled on my xiaomi, alerts worked for a day then went quiet again"
    - "Why does my Android phone stop buzzing for new clients if I haven't touched the app in a few hours?"
